//! The graph level, through its public interface.

mod brute_force;
mod every_strategy;
mod graphs;
mod search;
mod textbook;
mod verifier;
