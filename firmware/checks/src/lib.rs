//! What the checks share. The host's tests compile it too.

#![no_std]

pub mod tables;
pub mod workload;
