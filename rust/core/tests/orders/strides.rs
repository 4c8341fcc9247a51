//! Distant movers, which take longer steps, against the same movers on every tick.

use super::*;

/// The ticks until all of a crowd have stood still for a second at their target, and the share of
/// ticks until then in which one was between two steps.
fn gather(stride: u32, radii_a_second: f32) -> (u32, f32) {
    let mut world = World {
        stride,
        target: Some(Vec3::ZERO),
        ..World::default()
    };
    for nth in 0..150 {
        let place = Vec3::new((20 + nth % 15) as f32, 0.0, (nth / 15 - 5) as f32);
        let mover = world.add(place * SETTINGS.radius * 4.0);
        mover.set_settings(Settings {
            speed: SETTINGS.radius * radii_a_second,
            keep_apart: true,
            ..SETTINGS
        });
        mover.follow(1, |_| Some(Vec3::ZERO));
    }
    let (mut ticks, mut still_for, mut striding) = (0, 0, 0);
    while still_for < 60 && ticks < 6000 {
        world.tick();
        let stands =
            |it: &(Mover<u8>, Vec3)| matches!(it.0.status(), Status::Arrived | Status::Crowded);
        still_for = if world.movers.iter().all(stands) {
            still_for + 1
        } else {
            0
        };
        striding += world.movers.iter().filter(|it| it.0.is_striding()).count();
        ticks += 1;
    }
    (ticks, striding as f32 / (ticks * 150) as f32)
}

#[test]
fn a_distant_crowd_comes_to_rest_about_as_soon() {
    for speed in [7.0, 14.0, 28.0] {
        let (usual, _) = gather(1, speed);
        for stride in [2, 8] {
            let (ticks, striding) = gather(stride, speed);
            let case =
                format!("speed {speed}, stride {stride}: {ticks} against {usual}, {striding}");
            assert!(ticks < usual * 5 / 4 && striding > 0.3, "{case}");
        }
    }
}
