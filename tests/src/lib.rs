//! End-to-end tests of regtint. They are in `tests/`; this library only runs the manual's examples.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(doctest)]
#[doc = include_str!("../../docs/jit.md")]
struct Jit;
