extends "cover_cases.gd"


func _init():
	dimension = "3D"


func test_a_low_wall_hides_only_one_who_crouches():
	var point = place("WitsCoverPoint", 0, 5)
	box("StaticBody", 0, 4, 3, 0.5, 1.0)
	await set_up()
	check(point.is_hidden_from(threat))
	point.height = 1.5
	check(not point.is_hidden_from(threat))


func test_a_point_off_the_navmesh_is_out_of_reach():
	var mesh := NavigationMesh.new()
	mesh.vertices = [at(4.5, 1), at(12, 1), at(12, 4), at(4.5, 4)]
	mesh.add_polygon([0, 1, 2, 3])
	place("NavigationRegion").navigation_mesh = mesh
	place("WitsCoverPoint", 5, -0.5)
	var reachable = place("WitsCoverPoint", 10, 1.2)
	await set_up()
	await until(func(): return find() == reachable, 60.0)


func test_a_tall_threat_looks_over_a_low_wall():
	var point = place("WitsCoverPoint", 0, 7)
	box("StaticBody", 0, 4, 3, 0.5, 1.0)
	await set_up()
	check(point.is_hidden_from(threat) and point.is_hidden_from(threat, 1.1))
	check(not point.is_hidden_from(threat, 1.7))
	check(not point.is_hidden_from(at(0, 0), 1.7))
	check_equal(WitsCoverPoint3D.find(agent, threat, INF, 1.7), null)
	check(point.claim(agent, threat, 1.7))
	await ticks(2)
	check(point.is_exposed())
	point.is_hidden_from(threat, NAN)
	check_error("eye_height cannot be NaN")


func test_a_threat_looks_from_its_sight_sensor():
	var point = place("WitsCoverPoint", 0, 7)
	box("StaticBody", 0, 4, 3, 0.5, 1.0)
	await set_up()
	var head = place("Node", 0, 0, threat)
	place("WitsSightSensor", 0, 0, head)
	check_equal(find(), point)
	head.position.y = 1.7
	check_equal(find(), null)
	check(point.is_hidden_from(threat, 0.8))
