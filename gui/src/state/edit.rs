//! Changes to a graph.

use regtint::color::SpillCost;
use regtint::{Register, Vertex};
use regtint_formats::text::excerpt;
use regtint_formats::{Instance, Sketch};

/// A change that the user makes to the graph, and can undo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Adds a variable with this name.
    AddVariable(String),
    /// Removes a variable and its interferences.
    RemoveVariable(Vertex),
    /// Makes two variables interfere.
    Connect(Vertex, Vertex),
    /// Ends the interference of two variables.
    Disconnect(Vertex, Vertex),
    /// Pins a variable to a register, or frees it.
    Pin(Vertex, Option<Register>),
    /// Sets what it costs to spill a variable.
    Cost(Vertex, SpillCost),
}

impl Edit {
    /// The graph after the change, or why it cannot be made.
    pub(super) fn apply(&self, instance: &Instance) -> Result<Sketch, String> {
        let mut sketch = instance.sketch();
        let name = |vertex| excerpt(&instance.names[vertex]);
        match *self {
            Self::AddVariable(ref new) => match new.trim() {
                "" => return Err("a variable needs a name".to_owned()),
                new if sketch.names.vertex(new).is_some() => {
                    return Err(format!("there is already a variable {}", excerpt(new)));
                }
                new => drop(sketch.names.intern(new).map_err(|error| error.to_string())?),
            },
            Self::Pin(vertex, Some(register)) => {
                _ = sketch.annotations.pins.insert(vertex, register);
            }
            Self::Pin(vertex, None) => _ = sketch.annotations.pins.remove(&vertex),
            Self::Cost(vertex, cost) => _ = sketch.annotations.costs.insert(vertex, cost),
            Self::RemoveVariable(vertex) => sketch.remove(vertex),
            Self::Connect(a, b) if a == b => {
                return Err(format!("{} cannot interfere with itself", name(a)));
            }
            Self::Connect(a, b) if instance.graph.interferes(a, b) => {
                return Err(format!("{} and {} already interfere", name(a), name(b)));
            }
            Self::Connect(a, b) => sketch.edges.push((a, b)),
            Self::Disconnect(a, b) => sketch.edges.retain(|&edge| edge != (a, b) && edge != (b, a)),
        }
        if !matches!(self, Self::Pin(..) | Self::Cost(..)) {
            sketch.annotations.lifetimes = None;
        }
        Ok(sketch)
    }
}
