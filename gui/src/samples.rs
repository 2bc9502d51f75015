//! The graphs that are built into the viewer.

/// A built-in graph file.
#[derive(Debug, PartialEq, Eq)]
pub struct Sample {
    /// What the menu calls it.
    pub title: &'static str,
    /// The name of its file.
    pub file: &'static str,
    /// The contents of its file.
    pub text: &'static str,
}

macro_rules! sample {
    ($title:literal, $file:literal) => {
        Sample { title: $title, file: $file, text: include_str!(concat!("../samples/", $file)) }
    };
}

/// The first is shown when no file is given.
pub(crate) static SAMPLES: &[Sample] = &[
    sample!("Ray meets sphere: straight-line code", "ray-sphere.csv"),
    sample!("Call: pinned registers and moves", "call.txt"),
    sample!("Loop: live ranges on a timeline", "ranges.txt"),
    sample!("Dot product: a function with a call", "dot-product.fn"),
    sample!("Primes: a MiniJava program", "Primes.java"),
    sample!("Triangle", "simple.csv"),
    sample!("Crown: fools Welsh-Powell", "crown.csv"),
    sample!("Petersen: no clique explains it", "petersen.csv"),
    sample!("Queens: hard for every heuristic", "queens.col"),
];
