//! How a body turns and falls.

use super::*;

#[test]
fn a_body_turns_the_short_way_at_its_speed_and_keeps_its_scale() {
    let motion = TURNING.motion(Vec3::ZERO, Vec2::NEG_Y, DELTA);
    let (mut front, mut angles) = (Vec2::X * 2.0, Vec::new());
    while let Some(turn) = motion.turn(front) {
        front = turn.apply(front.x, front.y).into();
        angles.push(-front.to_angle().to_degrees().round() as i32);
    }
    assert_eq!(angles, [12, 24, 36, 48, 60, 72, 84, 90]);
    assert!((front.length() - 2.0).abs() < 1e-5);
    assert!(
        Motion {
            max_turn: 0.0,
            ..motion
        }
        .turn(Vec2::X)
        .is_none()
    );
}

#[test]
fn a_facing_offset_turns_opposite_ways_in_2d_and_3d() {
    for (is_2d, facing) in [(true, Vec2::NEG_Y), (false, Vec2::Y)] {
        let turning = Turning {
            facing_offset: 90.0,
            is_2d,
            ..TURNING
        };
        assert!(
            turning
                .motion(Vec3::ZERO, Vec2::X, DELTA)
                .facing
                .abs_diff_eq(facing, 1e-6)
        );
    }
}

#[test]
fn a_grounded_body_keeps_its_own_fall() {
    let motion = TURNING.motion(vec3(1.0, 9.0, 2.0), Vec2::ZERO, DELTA);
    assert_eq!(
        motion.grounded_velocity(-1.0, -10.0, 0.5),
        vec3(1.0, -6.0, 2.0)
    );
}
