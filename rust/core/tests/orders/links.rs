//! Crossing links.

use super::*;

#[test]
fn a_link_is_crossed_straight_without_plans_or_pushes() {
    let mut world = World::on_a_link();
    world.add(vec3(4.0, 0.0, 0.3));
    world.navmesh.as_ref().unwrap().queries.set(0);
    while world.position().x < 5.9 {
        assert_eq!((world.run(1), world.position().z), (vec![], 0.0));
        let mesh = world.navmesh.as_ref().unwrap();
        mesh.iteration.set(mesh.iteration.get() + 1);
        assert_eq!(mesh.queries.get(), 0);
    }
    assert_eq!(world.run(100), [Event::Arrived]);
    assert!(world.position().distance(at(9.0)) <= 0.25);
}

#[test]
fn a_new_order_waits_for_the_end_of_a_link() {
    let mut world = World::on_a_link();
    world.mover().move_to(Vec3::ZERO);
    world.run(45);
    assert!(world.position().x > 5.5);
    assert_eq!(world.run(200), [Event::Arrived]);
    assert!(world.position().length() <= 0.25);
}

#[test]
fn a_link_is_given_up_by_a_mover_that_is_stopped_teleported_or_stuck() {
    let causes: [fn(&mut World); 3] = [
        |world| world.mover().stop(),
        |world| world.movers[0].1 = at(15.0),
        |world| {
            world.bodies_are_blocked = true;
            assert_eq!(world.run(140), [Event::Stuck]);
        },
    ];
    for cause in causes {
        let mut world = World::on_a_link();
        cause(&mut world);
        world.run(1);
        assert_eq!(world.mover().motor.route().link(), None);
    }
}
