//! Which of the 2D and the 3D classes can work. An export template may be built without either half.

use godot::prelude::*;

use crate::engine;

/// The engine's classes that ours of each dimension extend, create or call in any game.
const NEEDS: [(&str, &[&str]); 2] = [
    (
        "2D",
        &[
            "Node2D",
            "PhysicsServer2D",
            "PhysicsRayQueryParameters2D",
            "PhysicsShapeQueryParameters2D",
            "CircleShape2D",
            "RectangleShape2D",
            "ConvexPolygonShape2D",
        ],
    ),
    (
        "3D",
        &[
            "Node3D",
            "PhysicsServer3D",
            "PhysicsRayQueryParameters3D",
            "PhysicsShapeQueryParameters3D",
            "PhysicsTestMotionParameters3D",
            "PhysicsTestMotionResult3D",
            "KinematicCollision3D",
            "SphereShape3D",
            "BoxShape3D",
        ],
    ),
];

/// The endings of the names of the classes that are left out.
struct LeftOut(Vec<&'static str>);

impl Default for LeftOut {
    fn default() -> Self {
        let lacking = NEEDS.into_iter().filter_map(|(ending, needs)| {
            let missing = needs.iter().find(|class| !engine::has_class(class))?;
            // It is no warning, since a game that was trimmed like this seldom wants them.
            godot_print!(
                "Wits has no {ending} classes here: this Godot was built without {missing}."
            );
            Some(ending)
        });
        Self(lacking.collect())
    }
}

/// Whether this engine has what the class of ours needs.
pub fn can_work(class: &str) -> bool {
    let left_out = engine::global::<LeftOut>();
    !left_out.0.iter().any(|ending| class.ends_with(ending))
}

pub fn has_both_dimensions() -> bool {
    engine::global::<LeftOut>().0.is_empty()
}
