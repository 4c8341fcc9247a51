extends CanvasLayer
## The panel beside every lesson: what to do, what to notice, the code, and the way onward.

const MENU := "res://lessons/menu.tscn"

@export var title := ""
@export_multiline var task := ""
@export_multiline var notice := ""
## Lines of the lesson's scripts, each run under a "# file.gd" line. An exported game has no script
## source to read, so they are copied here, and a test holds them equal to the scripts.
@export_multiline var code := ""
## The character whose Wits nodes are listed.
@export var subject: Node
@export_file("*.tscn") var previous := ""
@export_file("*.tscn") var next := ""


func _ready() -> void:
	%Title.text = title
	%Task.text = task
	%Notice.text = notice
	%Code.text = code
	%Code.set_tab_size(2)
	%Nodes.visible = subject != null
	%NodesCaption.visible = subject != null
	if subject:
		%Nodes.text = _outline(subject)
	%Previous.disabled = previous.is_empty()
	%Next.disabled = next.is_empty()


## Shows one line about what is happening, over the stage.
func show_status(text: String) -> void:
	%Status.text = text
	%StatusBar.show()


func _outline(node: Node) -> String:
	var text := "%s (%s)" % [node.name, node.get_class()]
	for child: Node in node.get_children():
		if node is CustomStateMachine and child is not WitsTask:
			text += "\n  " + _describe_state(child)
		elif child is CustomStateMachine or child.get_class().begins_with("Wits"):
			text += "\n" + _outline(child).indent("  ")
	return text


func _describe_state(state: Node) -> String:
	var ways := PackedStringArray()
	for way: WitsTransition in state.get_children():
		ways.append("%s -> %s" % [way.event if way.event else "%s s" % way.delay, way.to])
	var script: Script = state.get_script()
	return "%s (%s)" % [state.name, ", ".join(ways) if ways else script.resource_path.get_file()]


func _on_menu_pressed() -> void:
	get_tree().change_scene_to_file(MENU)


func _on_previous_pressed() -> void:
	get_tree().change_scene_to_file(previous)


func _on_next_pressed() -> void:
	get_tree().change_scene_to_file(next)
