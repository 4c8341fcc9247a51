extends "res://lib/test_case.gd"

const ADDON := "res://addons/wits/"
const HIDDEN := ["WitsDriver", "WitsEditorPlugin", "WitsInputRelay"]
const COLOURS := {"2D": Color("8da5f3"), "3D": Color("fc7f7f")}


func test_every_node_class_has_an_icon_in_the_colour_of_its_dimension():
	var listing := ConfigFile.new()
	listing.load(ADDON + "wits.gdextension")
	var classes := Array(ClassDB.get_inheriters_from_class("Node")).filter(_is_ours)
	classes.sort()
	check_equal(Array(listing.get_section_keys("icons")), classes)
	for title in listing.get_section_keys("icons"):
		var path: String = ADDON + listing.get_value("icons", title)
		check_equal(load(path).get_size(), Vector2(16, 16), title)
		var colour: Color = COLOURS.get(title.right(2), Color("e0e0e0"))
		check(FileAccess.get_file_as_string(path).contains(colour.to_html(false)), title)


func test_icons_follow_the_scale_and_theme_of_the_editor():
	for file in DirAccess.get_files_at(ADDON + "icons"):
		if file.ends_with(".svg"):
			var options := ConfigFile.new()
			options.load(ADDON + "icons/" + file + ".import")
			check(options.get_value("params", "editor/scale_with_editor_scale"), file)
			check(options.get_value("params", "editor/convert_colors_with_editor_theme"), file)


func _is_ours(title: String) -> bool:
	return ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION and title not in HIDDEN
