//! The graph level, through its public interface.

mod every_strategy;
mod graphs;
mod textbook;
mod verifier;
