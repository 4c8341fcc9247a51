extends "res://lib/test_case.gd"


func test_a_game_without_a_debugger_loads_nothing_of_the_editor_folder():
	add(Node.new(), add(CustomStateMachine.new()))
	await ticks(2)
	check_equal(get_tree().root.get_node("WitsDriver").get_child_count(true), 0)
	check(not ResourceLoader.has_cached("res://addons/wits/editor/debugger/probe.gd"))
