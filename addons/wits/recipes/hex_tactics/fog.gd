extends TileMapLayer
# The fog of war: a layer of dark tiles over all that the knight does not see.

const UNKNOWN := Vector2i(4, 0)
const REMEMBERED := Vector2i(5, 0)

var _view: Array[Vector2i] = []


func cover(cells: Array[Vector2i]) -> void:
	for cell: Vector2i in cells:
		set_cell(cell, 0, UNKNOWN)


func reveal(view: Array[Vector2i]) -> void:
	for cell: Vector2i in _view:
		set_cell(cell, 0, REMEMBERED)
	_view = view
	for cell: Vector2i in _view:
		erase_cell(cell)


func hides(cell: Vector2i) -> bool:
	return cell not in _view
