//! Rays through the physics world.

use glam::Vec3;
use godot::classes::{Engine, PhysicsServer2D, PhysicsServer3D, ProjectSettings, World2D, World3D};
use godot::prelude::*;

use super::one_way::is_one_way;
use super::{Dim2, Dimension, Result, World, check, live, node_with};
use crate::engine;

/// Whether 2D and 3D physics run on their own threads, which takes a restart to change.
struct PhysicsThreads([bool; 2]);

impl Default for PhysicsThreads {
    fn default() -> Self {
        Self(["2d", "3d"].map(|server| {
            let setting = format!("physics/{server}/run_on_separate_thread");
            ProjectSettings::singleton()
                .get_setting_with_override(&setting)
                .booleanize()
        }))
    }
}

fn has_own_thread<D: Dimension>() -> bool {
    engine::global::<PhysicsThreads>().0[usize::from(D::IS_3D)]
}

/// A physics server on its own thread answers only during a physics tick.
pub fn may_query_physics<D: Dimension>() -> bool {
    !has_own_thread::<D>() || Engine::singleton().is_in_physics_frame()
}

/// A server on its own thread queues changes, such as a shape's size or a body that was just enabled.
/// It works off that queue before it answers any question.
pub fn apply_physics_changes<D: Dimension>(world: World) {
    if !has_own_thread::<D>() {
        return;
    }
    if let Some(world) = live::<World3D>(world.0) {
        PhysicsServer3D::singleton().space_is_active(world.get_space());
    } else if let Some(world) = live::<World2D>(world.0) {
        PhysicsServer2D::singleton().space_is_active(world.get_space());
    }
}

/// One physics world, for the length of a tick or a call.
pub struct Physics<D: Dimension> {
    world: World,
    state: Gd<D::SpaceState>,
    /// What the latest ray met.
    hit: VarDictionary,
    collider_key: Variant,
    pub rays_cast: usize,
}

impl<D: Dimension> Physics<D> {
    pub fn of(world: Option<World>) -> Result<Self> {
        check::main_thread("it")?;
        if !may_query_physics::<D>() {
            return Err(
                "physics runs on its own thread, so it answers only during a physics \
                        tick. Ask in _physics_process."
                    .into(),
            );
        }
        let found = world.and_then(|world| Some((world, D::space_state(world)?)));
        let (world, state) =
            found.ok_or("it is in no physics world. Add it with add_child first.")?;
        Ok(Self {
            world,
            state,
            hit: VarDictionary::new(),
            collider_key: "collider_id".to_variant(),
            rays_cast: 0,
        })
    }

    /// For queries other than rays.
    pub fn state(&self) -> &Gd<D::SpaceState> {
        &self.state
    }

    /// Call it after changing a shape for a query.
    pub fn apply_changes(&self) {
        apply_physics_changes::<D>(self.world);
    }

    /// Where the latest ray met something.
    pub fn hit_position(&self) -> Option<Vec3> {
        Some(D::to_core(self.hit.get("position")?.try_to().ok()?))
    }

    pub fn hit_normal(&self) -> Option<Vec3> {
        Some(D::to_core(self.hit.get("normal")?.try_to().ok()?))
    }

    fn hit_rid(&self) -> Option<Rid> {
        self.hit.get("rid")?.try_to().ok()
    }
}

/// A ray's settings, which are worth keeping from tick to tick.
pub struct Ray<D: Dimension> {
    query: Gd<D::RayQuery>,
    /// The bodies that it never meets, and during one trace those that it has passed.
    excluded: Vec<Rid>,
    /// Whether it meets a shape that it starts inside.
    pub hits_from_inside: bool,
    /// Whether it goes on through one-way platforms, in 2D.
    pub passes_platforms: bool,
}

impl<D: Dimension> Ray<D> {
    pub fn new(mask: u32, excluded: Option<Rid>) -> Self {
        let mut ray = Self {
            query: D::new_ray_query(),
            excluded: Vec::from_iter(excluded),
            hits_from_inside: false,
            passes_platforms: false,
        };
        ray.set("collision_mask", mask);
        if excluded.is_some() {
            ray.apply_exclusions();
        }
        ray
    }

    /// Sets a property of the engine's ray parameters.
    pub fn set(&mut self, property: &str, value: impl ToGodot) {
        (self.query.upcast_mut::<Object>()).set(property, &value.to_variant());
    }

    /// The id of the first collider on the way. It is 0 for a body that was made on the server.
    #[inline]
    pub fn cast(&mut self, physics: &mut Physics<D>, ends: [Vec3; 2]) -> Option<i64> {
        let met = self.cast_once(physics, ends, self.hits_from_inside);
        match !D::IS_3D && self.passes_platforms {
            true => self.pass_platforms(physics, ends, met?),
            false => met,
        }
    }

    /// Leaving out a platform's body would also leave out its solid shapes. So the ray starts anew
    /// just inside the platform, and from there it does not meet it.
    fn pass_platforms(
        &mut self,
        physics: &mut Physics<D>,
        [from, to]: [Vec3; 2],
        mut met: i64,
    ) -> Option<i64> {
        const DEPTH: f32 = 0.05;
        const MOST_PLATFORMS: usize = 256;
        let ahead = (to - from).normalize_or_zero() * DEPTH;
        for _ in 0..MOST_PLATFORMS {
            let inside = physics.hit_position()? - physics.hit_normal()? * DEPTH;
            let shape = physics.hit.get("shape").and_then(|it| it.try_to().ok());
            let collider = node_with(met).zip(shape);
            if !collider.is_some_and(|(it, shape)| is_one_way(&it, shape, Dim2::from_core(inside)))
            {
                break;
            }
            let start =
                Some(physics.hit_position()? + ahead).filter(|it| ahead.dot(to - *it) > 0.0)?;
            met = self.cast_once(physics, [start, to], false)?;
        }
        Some(met)
    }

    #[inline]
    fn cast_once(
        &mut self,
        physics: &mut Physics<D>,
        ends: [Vec3; 2],
        from_inside: bool,
    ) -> Option<i64> {
        let hit = &mut physics.hit;
        physics.rays_cast += 1;
        D::cast_ray(&physics.state, &mut self.query, ends, from_inside, hit);
        let collider = hit.get(&physics.collider_key)?;
        Some(collider.try_to().unwrap_or_default())
    }

    /// Like [`Self::cast`], but goes on through each collider for which `passes` holds. That may
    /// cast other rays, and the collider of the latest one is then the one that is passed.
    #[inline]
    pub fn trace(
        &mut self,
        physics: &mut Physics<D>,
        ends: [Vec3; 2],
        mut passes: impl FnMut(&mut Self, &mut Physics<D>, i64) -> bool,
    ) -> Option<i64> {
        let (lasting, from_inside) = (self.excluded.len(), self.hits_from_inside);
        let mut met = self.cast(physics, ends);
        while met.is_some_and(|collider| passes(self, physics, collider))
            && let Some(rid) = physics.hit_rid().filter(|rid| !self.excluded.contains(rid))
        {
            self.excluded.push(rid);
            self.apply_exclusions();
            self.hits_from_inside = from_inside;
            met = self.cast(physics, ends);
        }
        if self.excluded.len() > lasting {
            self.excluded.truncate(lasting);
            self.apply_exclusions();
        }
        met
    }

    fn apply_exclusions(&mut self) {
        self.set("exclude", Array::from(&self.excluded[..]));
    }
}
