//! Judges an allocation from a file with core's verifier, and words the verdict with names.

use std::collections::HashSet;
use std::fmt;

use regtint::color::{self, Violation};
use regtint::{Location, Vertex};
use regtint_formats::Instance;
use regtint_formats::allocation::Claim;
use regtint_formats::text::{count, excerpt};

use crate::Settings;

/// What a right allocation uses. It prints as a one-line summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verified {
    /// The number of variables.
    pub variables: usize,
    /// The number of different registers in use.
    pub registers_used: usize,
    /// The number of variables in memory.
    pub spills: usize,
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registers = count(self.registers_used, "register");
        write!(f, "valid: {registers} for {}", count(self.variables, "variable"))?;
        if self.spills > 0 { write!(f, ", {} spilled", self.spills) } else { Ok(()) }
    }
}

/// Checks a claim for each vertex of `instance`. The error says what is wrong.
pub fn verify(
    instance: &Instance,
    settings: &Settings,
    claims: &[Option<Claim>],
) -> Result<Verified, String> {
    let offered = settings.registers_for(instance).unwrap_or(u16::MAX);
    let name = |vertex: Vertex| excerpt(&instance.names[vertex]);
    let not_on_offer = |vertex, number: i64| {
        let first = i64::from(instance.annotations.first_register);
        let last = first + i64::from(offered) - 1;
        format!("{} has register {number}, but the registers are {first} to {last}", name(vertex))
    };
    let locate = |((vertex, _), claim): ((Vertex, &str), &Option<Claim>)| match *claim {
        Some(Claim::Register(number)) => match instance.register(number) {
            Some(register) => Ok(Some(Location::Register(register))),
            None => Err(not_on_offer(vertex, number)),
        },
        Some(Claim::Memory) => Ok(Some(Location::Memory)),
        None => Ok(None),
    };
    let locations: Vec<_> =
        instance.names.iter().zip(claims).map(locate).collect::<Result<_, _>>()?;

    let verdict = settings.with_problem(instance, |problem| {
        color::verify(&problem, |vertex| locations[vertex.index()])
    });
    verdict.map_err(|violation| match violation {
        Violation::Unassigned(v) => format!("{} has no register", name(v)),
        Violation::Spilled(v) => format!("{} is in memory, but may not be spilled", name(v)),
        Violation::OutOfRange(v, register) => not_on_offer(v, instance.number(register).into()),
        Violation::OffPin(v, pin) => {
            format!("{} is pinned to register {}, but is not there", name(v), instance.number(pin))
        }
        Violation::Conflict(a, b, register) => {
            format!(
                "{} and {} interfere, but both have register {}",
                name(a),
                name(b),
                instance.number(register)
            )
        }
        Violation::NotAllowed(..) | Violation::Wasteful { .. } => violation.to_string(),
    })?;
    let registers = locations.iter().filter_map(|&location| location?.register());
    let registers_used =
        registers.filter(|register| register.number() < offered).collect::<HashSet<_>>().len();
    let spills = locations.iter().filter(|&&location| location == Some(Location::Memory)).count();
    Ok(Verified { variables: locations.len(), registers_used, spills })
}
