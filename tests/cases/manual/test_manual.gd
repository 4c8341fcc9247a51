extends "res://lib/test_case.gd"
## Holds the README and the manual to what they show.

const Files := preload("res://lib/files.gd")
const Page := preload("page.gd")

const TICKS_PER_EXAMPLE := 300

var _checkout := ProjectSettings.globalize_path("res://").path_join("..").simplify_path()


func _init():
	tick_limit = 100000


func test_every_example_runs_without_a_complaint():
	# A recipe's page quotes a real scene, which tests/cases/recipes plays.
	for path in _pages().filter(func(it): return not it.contains("docs/recipes/")):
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


func test_the_first_enemy_patrols_chases_searches_and_gives_up():
	var level := _first_example("docs/first-enemy.md")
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
	var last_seen := player.position + Vector3.FORWARD * 0.5
	player.position = last_seen
	await ticks(2)
	player.position = Vector3(2, 0.6, 3)
	await until(brain.is_in_state.bind("Search"), 0.2)
	for tick in 220:
		await ticks()
		check(guard.position.distance_to(last_seen) < 2.0, "it went after a player unseen")
	await until(brain.is_in_state.bind("Patrol"), 1.0)


func test_the_readmes_enemy_chases_and_then_searches_where_it_saw_the_player():
	var level := _first_example("docs/first-enemy.md")
	level.get_node("Guard").free()
	var player: Node3D = level.get_node("Player")
	player.position = Vector3(-9, 0.6, -4)
	var enemy: Node3D = Page.new(_checkout.path_join("README.md")).build_first()
	enemy.position = Vector3(-9, 1, 4)
	level.add_child(enemy)
	await ticks(900)
	check_near(enemy.position, Vector3(-9, 1, -2.5), 0.1)
	player.position = Vector3(100, 0.6, 100)
	var brain: CustomStateMachine = enemy.get_node("Brain")
	await until(brain.is_in_state.bind("Search"), 0.2)
	check_near(brain.get_value("last_known_position"), Vector3(-9, 0.6, -4), 0.01)
	await until(brain.is_in_state.bind("Wander"), 90.0)


func test_the_boss_finishes_its_stagger_before_it_gets_angry():
	var page := Page.new(_checkout.path_join("docs/brain-transitions.md"))
	var boss: Node = add(page.build(page.examples[1]))
	var brain: CustomStateMachine = boss.get_node("Brain")
	await ticks(2)
	boss.take_hit(60)
	await ticks(55)
	check_equal(brain.get_active_path(), "Stagger")
	await ticks(10)
	check_equal(brain.get_active_path(), "Fight/Angry")
	boss.take_hit(60)
	await ticks(2)
	boss.take_hit(60)
	check_equal(brain.get_active_path(), "Dead")


func test_every_link_leads_somewhere():
	var link := RegEx.create_from_string("\\]\\((?!https:)([^)#]*)#?([^)]*)\\)")
	for path in _pages():
		for found in link.search_all(FileAccess.get_file_as_string(path)):
			var file := found.get_string(1)
			var target: String = path.get_base_dir().path_join(file) if file else path
			check(FileAccess.file_exists(target) or DirAccess.dir_exists_absolute(target), target)
			var anchor := found.get_string(2)
			if anchor:
				check(anchor in _anchors(target), "%s links to %s#%s" % [path, file, anchor])


func _anchors(path: String) -> Array:
	var heading := RegEx.create_from_string("(?m)^#+ (.*)$")
	var punctuation := RegEx.create_from_string("[^\\w -]")
	return heading.search_all(FileAccess.get_file_as_string(path)).map(
		func(it): return punctuation.sub(it.get_string(1), "", true).to_lower().replace(" ", "-")
	)


func _first_example(file: String) -> Node:
	return add(Page.new(_checkout.path_join(file)).build_first())


func _pages() -> Array:
	return [_checkout.path_join("README.md")] + Files.find(_checkout.path_join("docs"), "*.md")
