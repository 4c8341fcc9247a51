extends "res://lib/test_case.gd"

const Classes := preload("res://lib/classes.gd")
const Files := preload("res://lib/files.gd")


func test_every_class_has_the_prefix():
	check("WitsDriver" in Classes.all(), "the library is loaded")
	for title in Classes.all():
		check(title.begins_with("Wits") or title == "CustomStateMachine", title)


## A user's `class_name Door` would stop a script that has its own `Door` from compiling.
func test_every_type_in_the_addons_scripts_has_the_prefix():
	var declaration := RegEx.create_from_string("(?m)^\\s*(?:const|class|enum) ([A-Z][a-z]\\w*)")
	for path in Files.find("res://addons/wits", "*.gd"):
		var source := FileAccess.get_file_as_string(path)
		check(not source.contains("\nclass_name "), path)
		for found in declaration.search_all(source):
			check(found.get_string(1).begins_with("Wits"), "%s in %s" % [found.get_string(1), path])
