@tool
extends "editor_case.gd"

const Classes := preload("../lib/classes.gd")

const RAW_MARKUP := r".{0,30}(`|\[/?(code|br|b|url|member|method|param)\b).{0,30}"


func test_the_help_describes_every_class_and_member():
	# With no help cache yet, Godot leaves out the help of extensions until they are reloaded.
	await help_page("Node")
	GDExtensionManager.extensions_reloaded.emit()
	await help_page("Node2D")
	await frames(10)
	for title in Classes.public():
		var page := await help_page(title)
		check(page.contains("Description"), title + " has no page")
		var raw := RegEx.create_from_string(RAW_MARKUP).search(page)
		check(raw == null, "%s shows %s" % [title, raw.get_string() if raw else ""])
		var lines := Array(page.split("\n", false)).filter(func(line): return line.strip_edges())
		var missing := []
		for index in lines.size():
			if lines[index].contains("There is currently no description"):
				missing.append(lines[index - 1].strip_edges().left(60))
		for constant in ClassDB.class_get_integer_constant_list(title, true):
			var index := lines.find_custom(func(line): return line.contains(constant + " = "))
			var next: String = lines[index + 1] if index + 1 < lines.size() else ""
			var described := index >= 0 and next.strip_edges().contains(". ") or next.ends_with(".")
			if not described:
				missing.append(constant)
		check_equal(missing, [], title + " lacks help:")


func help_page(title: String) -> String:
	var editor := EditorInterface.get_script_editor()
	editor.goto_help("class_name:" + title)
	await frames()
	for help in editor.find_children(title, "EditorHelp", true, false):
		for label in help.find_children("*", "RichTextLabel", false, false):
			return label.get_parsed_text().replace("\u00a0", " ")
	return ""
