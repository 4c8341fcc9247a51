@tool
extends EditorInspectorPlugin
# Gives expressions, events and the names of values their field in the inspector.

const WitsChoices := preload("choices.gd")
const WitsLanguage := preload("language.gd")
const WitsRow := preload("row.gd")


# The items of a list, such as a planner's goals, come with no object.
func _can_handle(_object: Object) -> bool:
	return true


func _parse_property(
	object: Object,
	type: Variant.Type,
	property: String,
	hint: PropertyHint,
	hint_string: String,
	flags: int,
	_wide: bool
) -> bool:
	var info := {"name": property, "type": type, "hint_string": hint_string}
	var usage := ""
	if hint == PROPERTY_HINT_EXPRESSION:
		usage = WitsLanguage.usage_of(info)
	elif object and object.get_class().begins_with("Wits"):
		if flags & PROPERTY_USAGE_SCRIPT_VARIABLE:
			return false
		if WitsLanguage.names_event(info):
			usage = WitsChoices.EVENT
		elif WitsLanguage.names_value(info):
			usage = WitsChoices.VALUE
	if usage:
		add_property_editor(property, WitsRow.new(usage, type))
	return not usage.is_empty()
