extends "res://lib/test_case.gd"

const OURS := [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]


func test_every_class_of_the_addon_has_the_prefix():
	var ours := Array(ClassDB.get_class_list()).filter(
		func(title): return ClassDB.class_get_api_type(title) in OURS
	)
	check("WitsDriver" in ours, "the library is loaded")
	for title in ours:
		check(title.begins_with("Wits") or title == "CustomStateMachine", title)
