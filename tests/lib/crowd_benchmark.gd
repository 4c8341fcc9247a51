extends "res://lib/benchmark.gd"
## Crowds of movers against NavigationAgent with avoidance, on the same navigation mesh.
##
## The figures are the seconds of game time until the last one is at its goal.

const CrowdScene := preload("res://lib/crowd_scene.gd")
const LIMIT := 45.0


func compare(is_3d: bool, has_bodies: bool):
	for scene_name in CrowdScene.NAMES:
		var times := []
		var notes := []
		for uses_agents in [true, false]:
			var scene := CrowdScene.new()
			scene.is_3d = is_3d
			scene.has_bodies = has_bodies
			scene.uses_agents = uses_agents
			add_child(scene)
			await scene.build(scene_name)
			times.append(await scene.walk(LIMIT))
			var note := "%d of %d there, %.1f%% reversed, closest %.2f m"
			var reversed := scene.reversed_share * 100
			notes.append(
				note % [scene.arrivals, scene.bodies.size(), reversed, scene.closest_share]
			)
			if not uses_agents and scene.arrivals < scene.bodies.size():
				push_error("%s: only %d movers got there" % [scene_name, scene.arrivals])
			scene.free()
		var kind := ("bodies" if has_bodies else "plain nodes") + (" in 3D" if is_3d else " in 2D")
		var case := "%s, %s (agents: %s; Wits: %s)" % ([scene_name, kind] + notes)
		report(case, times[0], times[1], "s", 1.0)
