@tool
extends SyntaxHighlighter
# Colours an expression as the script editor colours code.

const WitsLanguage := preload("language.gd")

const SETTINGS := {
	"property": "member_variable_color",
	"function": "function_color",
	"state": "string_color",
	"text": "string_color",
	"keyword": "keyword_color",
	"number": "number_color",
	"symbol": "symbol_color",
}

var usage := ""


static func color_of(kind: String) -> Color:
	var setting: String = "text_editor/theme/highlighting/" + SETTINGS.get(kind, "text_color")
	return EditorInterface.get_editor_settings().get_setting(setting)


func _get_line_syntax_highlighting(line: int) -> Dictionary:
	var colors := {}
	for word in WitsLanguage.split(get_text_edit().get_line(line), usage):
		var start: int = word.from - 1 if word.kind == "state" else word.from
		colors[start] = {"color": color_of(word.kind)}
	return colors
