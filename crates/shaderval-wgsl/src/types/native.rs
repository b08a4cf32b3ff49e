//! The types that only wgpu has.

use std::fmt;

use super::scalar::Scalar;

words! {
    /// A cooperative matrix's place in `A * B + C`.
    Role { A = "A", B = "B", C = "C", }
}

/// The types that only wgpu has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native {
    RayQuery {
        returns_vertices: bool,
    },
    Scene {
        returns_vertices: bool,
    },
    /// A square cooperative matrix.
    Tile {
        size: u8,
        scalar: Scalar,
        role: Role,
    },
}

impl fmt::Display for Native {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tag = |returns_vertices| if returns_vertices { "<vertex_return>" } else { "" };
        match *self {
            Self::RayQuery { returns_vertices } => write!(out, "ray_query{}", tag(returns_vertices)),
            Self::Scene { returns_vertices } => {
                write!(out, "acceleration_structure{}", tag(returns_vertices))
            }
            Self::Tile { size, scalar, role } => write!(out, "coop_mat{size}x{size}<{scalar}, {role}>"),
        }
    }
}
