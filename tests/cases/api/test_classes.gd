extends "res://lib/test_case.gd"

const Classes := preload("res://lib/classes.gd")


func test_every_class_has_the_prefix():
	check("WitsDriver" in Classes.all(), "the library is loaded")
	for title in Classes.all():
		check(title.begins_with("Wits") or title == "CustomStateMachine", title)
