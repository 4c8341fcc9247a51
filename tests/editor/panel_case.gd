@tool
extends "editor_case.gd"
## The base of the tests of the Brain panel.

const Brains := preload("brains.gd")
const Machines := preload("machines.gd")

var scene: Node
var dock: Control
var view: Control


## Opens [param enemy] in the editor, and its Brain in a panel of that height.
func show_brain(enemy: Node, height := 520.0):
	await open_new(enemy)
	await show_open(height)


func show_open(height := 520.0):
	scene = EditorInterface.get_edited_scene_root()
	await select(scene.get_node("Brain") if scene.has_node("Brain") else scene)
	dock = find_part("graph/dock.gd")
	view = dock.view
	await resize_panel(height)


func resize_panel(height: float):
	dock.custom_minimum_size.y = height
	await frames()
	await get_tree().create_timer(view.RESIZE_SECONDS + 0.05).timeout
	await frames()


## The node of the brain at this path of the graph, or null.
func part(path: String) -> Node:
	return scene.get_node_or_null("Brain/" + path)


func names_under(path: String) -> Array:
	return part(path).get_children().map(func(child): return String(child.name))


## The middle of a box's title or of a transition's row.
func at(path: String) -> Vector2:
	return view.get_screen_point(path)


## Where a point of the graph is in the window.
func on_screen(point: Vector2) -> Vector2:
	return view.get_global_transform() * view.get_graph_transform() * point


## A point of the panel that no box covers.
func empty_spot() -> Vector2:
	return view.get_global_rect().end - Vector2(12, 12)


## Points at a box, and returns where its "link" or "add" handle shows.
func handle(path: String, title: String) -> Vector2:
	_move_mouse(at(path), Vector2.ZERO, 0)
	await frames(1)
	return on_screen(view.gestures.handles_of(view.layout.boxes[path])[title])


func draw_arrow(from: String, to: String):
	await drag(await handle(from, "link"), at(to))


func edges() -> Array:
	return view.chart.edges.map(func(edge): return "%s>%s %s" % [edge.from, edge.to, edge.text])


## The corner of each box, by path.
func corners() -> Dictionary:
	var found := {}
	for path in view.layout.boxes:
		found[path] = view.get_state_rect(path).position
	return found


func selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes()


func saved_text() -> String:
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	return FileAccess.get_file_as_string(scene.scene_file_path)


## Runs [param edit], and checks that one undo takes all of it back and one redo brings it again.
func check_one_step(edit: Callable):
	var before := saved_text()
	var step := history().get_current_action()
	await edit.call()
	check_equal(history().get_current_action(), step + 1, "undo steps:")
	var after := saved_text()
	check(after != before, "the scene has changed")
	await press(KEY_Z | KEY_MASK_CTRL)
	check_equal(saved_text(), before, "after undo:")
	await press(KEY_Z | KEY_MASK_CTRL | KEY_MASK_SHIFT)
	check_equal(saved_text(), after, "after redo:")


func check_notice(text: String):
	var said: String = dock.notice.label.get_parsed_text()
	check(dock.notice.is_visible_in_tree() and said.contains(text), "the notice: " + said)


func type(text: String):
	for letter in text:
		var event := InputEventKey.new()
		event.unicode = letter.unicode_at(0)
		event.pressed = true
		get_tree().root.push_input(event)
	await frames()


## Types, and presses Enter.
func enter(text: String):
	await type(text)
	await press(KEY_ENTER)


## Right-clicks, and goes to the item with the arrow keys.
func choose(point: Vector2, title: String):
	await click(point, MOUSE_BUTTON_RIGHT)
	var menu: PopupMenu = get_tree().root.get_embedded_subwindows().back()
	var titles := range(menu.item_count).map(menu.get_item_text)
	if not check(title in titles, "%s is not in %s" % [title, titles]):
		menu.hide()
		return
	for attempt in titles.size():
		if menu.get_focused_item() != titles.find(title):
			await press(KEY_DOWN)
	await press(KEY_ENTER)


## Clicks the toolbar's button whose tooltip starts so.
func use_tool(hint: String):
	for button in view.get_menu_hbox().get_children():
		if button is Button and button.tooltip_text.begins_with(hint):
			await click(middle_of(button))
			return
	check(false, "no tool says " + hint)
