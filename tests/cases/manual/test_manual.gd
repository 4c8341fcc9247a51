extends "res://lib/test_case.gd"
## Holds the README and the manual to what they show.

const Files := preload("res://lib/files.gd")
const Page := preload("page.gd")

const TICKS_PER_EXAMPLE := 300

var _checkout := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


func _init():
	tick_limit = 100000


func test_every_example_runs_without_a_complaint():
	for path in _pages():
		var page := Page.new(path)
		for example in page.examples:
			var top := page.build(example)
			if top is Node:
				add(top)
			await ticks(TICKS_PER_EXAMPLE)
			if is_instance_valid(top) and top is Node:
				top.free()
			check_equal(take_errors(), [], "%s, %s:" % [path.get_file(), example.scripts.keys()])
		check_equal(page.problems, [], path.get_file())


func test_the_first_enemy_patrols_chases_and_gives_up():
	var page := Page.new(_checkout.path_join("docs/first-enemy.md"))
	var level: Node = add(page.build(page.examples[0]))
	var guard: Node3D = level.get_node("Guard")
	var player: Node3D = level.get_node("Player")
	var brain: CustomStateMachine = guard.get_node("Brain")
	player.position = Vector3(0, 0.6, 100)
	await until(func(): return guard.position.x > 5.5, 5.0, "one end of the route")
	await until(func(): return guard.position.x < -1, 5.0, "the way back")
	player.position = Vector3(-7, 0.6, -3)
	await until(brain.is_in_state.bind("Chase"), 0.2)
	await until(func(): return guard.position.distance_to(player.position) < 1.5, 4.0)
	await ticks(300)
	check(brain.is_in_state("Chase"), "it keeps a player who stands still")
	player.position = Vector3(2, 0.6, 3)
	for tick in 170:
		await ticks()
		check(absf(guard.position.x) > 4 or absf(guard.position.z) > 0.5, "it is in the wall")
	player.position = Vector3(11, 0.6, 100)
	await until(brain.is_in_state.bind("Patrol"), 4.0)


func test_the_readmes_enemy_chases_in_the_tutorials_level():
	var tutorial := Page.new(_checkout.path_join("docs/first-enemy.md"))
	var readme := Page.new(_checkout.path_join("README.md"))
	var level: Node = add(tutorial.build(tutorial.examples[0]))
	var enemy: Node3D = readme.build(readme.examples[0])
	enemy.position = Vector3(-9, 1, 4)
	level.add_child(enemy)
	level.get_node("Guard").free()
	level.get_node("Player").position = Vector3(-9, 0.6, -4)
	await ticks(900)
	check_near(enemy.position, Vector3(-9, 1, -2.5), 0.1)
	check_equal(enemy.get_node("Sight").get_targets().size(), 1)


func test_every_link_leads_somewhere():
	var link := RegEx.create_from_string("\\]\\((?!https:)([^)#]+)")
	for path in _pages():
		for found in link.search_all(FileAccess.get_file_as_string(path)):
			var target: String = path.get_base_dir().path_join(found.get_string(1))
			check(FileAccess.file_exists(target) or DirAccess.dir_exists_absolute(target), target)


func _pages() -> Array:
	return [_checkout.path_join("README.md")] + Files.find(_checkout.path_join("docs"), "*.md")
