## A lean behavior tree and a utility pick in typed GDScript, as a game would write them.

enum Status { SUCCESS, FAILURE, RUNNING }


class Task:
	extends Node
	var db: Dictionary

	func tick(_delta: float) -> Status:
		return Status.SUCCESS

	func abort() -> void:
		pass


class Composite:
	extends Task
	var tasks: Array[Task] = []
	var current := 0

	func _enter_tree() -> void:
		tasks.assign(get_children())
		for task in tasks:
			task.db = db

	func abort() -> void:
		tasks[current].abort()
		current = 0


## It asks its higher children again on each tick, so that they can take over.
class Selector:
	extends Composite

	func tick(delta: float) -> Status:
		for index in tasks.size():
			var status := tasks[index].tick(delta)
			if status != Status.FAILURE:
				if index < current:
					tasks[current].abort()
				current = index
				return status
		return Status.FAILURE


class Sequence:
	extends Composite

	func tick(delta: float) -> Status:
		while current < tasks.size():
			var status := tasks[current].tick(delta)
			if status == Status.FAILURE:
				current = 0
			if status != Status.SUCCESS:
				return status
			current += 1
		current = 0
		return Status.SUCCESS


class IsAbove:
	extends Task
	@export var key: StringName
	@export var limit := 0.0

	func tick(_delta: float) -> Status:
		return Status.SUCCESS if db[key] > limit else Status.FAILURE


class Wait:
	extends Task
	@export var duration := 0.0
	var waited := 0.0

	func tick(delta: float) -> Status:
		waited += delta
		if waited < duration:
			return Status.RUNNING
		waited = 0.0
		return Status.SUCCESS

	func abort() -> void:
		waited = 0.0


class Count:
	extends Task
	var seconds := 0.0

	func tick(delta: float) -> Status:
		seconds += delta
		return Status.RUNNING


## Its score is the product of four ramps.
class Option:
	extends Wait
	@export var keys: Array[StringName] = []
	@export var from := 0.0
	@export var to := 1.0

	func score() -> float:
		var product := 1.0
		for key in keys:
			var value: float = db[key]
			product *= clampf(inverse_lerp(from, to, value), 0.0, 1.0)
		return product


class Best:
	extends Composite

	func tick(delta: float) -> Status:
		var best := current
		var best_score := 0.0
		for index in tasks.size():
			var score := (tasks[index] as Option).score() * (1.25 if index == current else 1.0)
			if score > best_score:
				best = index
				best_score = score
		if best != current:
			tasks[current].abort()
			current = best
		return tasks[current].tick(delta)


class Brain:
	extends Node
	@export var initial_values := {}
	var root: Task

	func _enter_tree() -> void:
		root = get_child(0)
		root.db = initial_values.duplicate(true)

	func _physics_process(delta: float) -> void:
		root.tick(delta)
