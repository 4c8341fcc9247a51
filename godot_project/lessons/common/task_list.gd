extends Control
## Draws a tree of tasks as a list, with the rule of each. What runs, or would be chosen, is gold.

const Pen := preload("pen.gd")
const ROW := 25.0
const WIDTH := 620.0
const RULES_AT := 165.0
const BAR := Rect2(440, 5, 170, 15)

@export var root: WitsTask

@onready var _brain: CustomStateMachine = root.get_parent()
@onready var _tasks := root.find_children("*", "WitsTask")


func _ready() -> void:
	custom_minimum_size = Vector2(WIDTH, ROW * (_tasks.size() + (2 if root is WitsPlanner else 0)))


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	for row: int in _tasks.size():
		draw_set_transform(Vector2(0, row * ROW))
		_draw_task(_tasks[row])
	if root is WitsPlanner:
		draw_set_transform(Vector2(0, _tasks.size() * ROW + 4.0))
		_write(describe_plan(), 0.0, Pen.GOLD)
		draw_set_transform(Vector2(0, (_tasks.size() + 1) * ROW + 2.0))
		var keys := _brain.initial_values.keys()
		var values := keys.map(
			func(key: String) -> String: return "%s = %s" % [key, _brain.db[key]]
		)
		_write(",  ".join(values), 0.0, Pen.WATER)


func is_lit(task: WitsTask) -> bool:
	if _brain.autostart:
		return _brain.is_in_state(task)
	var leaf: Node = (root as WitsSelector).decide()
	return task == leaf or task.is_ancestor_of(leaf)


func describe_plan() -> String:
	var steps := (root as WitsPlanner).get_plan().map(func(step: Node) -> String: return step.name)
	return "Plan:  " + ", ".join(steps) if steps else "The goal holds"


func _draw_task(task: WitsTask) -> void:
	var depth := root.get_path_to(task).get_name_count() - 1
	var box := Rect2(depth * 24.0, 1.0, 120.0, ROW - 2.0)
	draw_rect(box, Pen.GOLD if is_lit(task) else Pen.SLATE)
	Pen.write(self, task.name, box.get_center(), 16, Pen.INK if is_lit(task) else Pen.CREAM)
	if root is WitsPlanner:
		_write(
			"needs " + task.condition if task.condition else "costs " + task.cost, 135.0, Pen.CREAM
		)
		_write(task.effect, 330.0, Pen.LIME)
	elif (root as WitsSelector).pick == WitsSelector.PICK_BEST:
		_write(task.score, RULES_AT, Pen.CREAM)
		_draw_score(task, root as WitsSelector)
	elif task.get_parent() is WitsSelector:
		_write("if " + task.condition if task.condition else "otherwise", RULES_AT, Pen.CREAM)


func _draw_score(task: WitsTask, selector: WitsSelector) -> void:
	var score: float = selector.get_scores()[task.name]
	draw_rect(BAR, Pen.SLATE)
	var filled := Rect2(BAR.position, BAR.size * Vector2(score, 1.0))
	draw_rect(filled, Pen.GOLD if is_lit(task) else Pen.WATER)
	if is_lit(task):
		var x := BAR.position.x + BAR.size.x * minf(score * (1.0 + selector.stickiness), 1.0)
		draw_line(Vector2(x, 0), Vector2(x, ROW), Color.WHITE, 2.0)


func _write(text: String, x: float, color: Color) -> void:
	draw_string(Pen.BOLD, Vector2(x, 18), text, HORIZONTAL_ALIGNMENT_LEFT, -1, 16, color)
