//! Functions to test, fuzz and benchmark regtint with, and judges of the results.

pub mod corpus;
pub mod execute;
pub mod foreign;
pub mod generate;
pub mod java;
pub mod mutate;
pub mod shapes;
pub mod trials;
