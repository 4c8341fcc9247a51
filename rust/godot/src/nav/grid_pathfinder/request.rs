//! `WitsPathRequest`, and handing finished searches to the main thread.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use godot::init::is_editor_hint;
use wits_core::base::pool;
use wits_core::nav::grid::Request;

use super::layout::Layout;
use super::path::GridPath;
use crate::engine;
use crate::scene::{self, Base, Class, Declaration, Link, Shared};

/// Without workers, no further search begins in a frame whose searches have taken this long.
const SLICE: Duration = Duration::from_millis(3);

/// Keeps each request alive until it is answered, so that `await` needs no variable.
#[derive(Default)]
struct Waiting {
    requests: RefCell<Vec<Shared<PathRequest>>>,
    has_quit: Cell<bool>,
}

#[derive(Default)]
pub(super) struct PathRequest {
    base: Base,
    /// `None` once it is answered or cancelled.
    search: RefCell<Option<Request>>,
    layout: Cell<Layout>,
    path: RefCell<Option<Shared<GridPath>>>,
}

impl Class for PathRequest {
    const NAME: &str = "WitsPathRequest";
    const PARENT: &str = "RefCounted";

    fn base(&self) -> &Base {
        &self.base
    }

    fn declare(class: &mut Declaration<Self>) {
        class.describe(
            "A search that runs in the background. [method WitsGridPathfinder.request_path] \
             returns one.\n\
             Write `var path: WitsPath = await grid.request_path(from, to).completed`. It \
             completes even while the game is paused, and even if the grid is changed or freed.",
        );

        class.help("Emitted once, on the main thread, with the answer.");
        class.signal::<(Link<GridPath>,)>("completed(path)");

        class.help("Returns `true` once the answer has arrived.");
        class.question("is_completed()", |it: &Self| it.path.borrow().is_some());

        class.help("Returns the answer, or `null` until it has arrived.");
        class.question("get_path()", |it: &Self| {
            Link::<GridPath>::to(it.path.borrow().as_ref().map(|path| &***path))
        });

        class.help("Gives the search up. [signal completed] is then never emitted.");
        class.method("cancel()", |it: &Self| drop(it.search.take()));

        class.method("_join_main_thread()", Self::join_main_thread);
    }
}

impl PathRequest {
    pub fn of(search: Request, layout: Layout) -> Shared<Self> {
        let (this, waiting) = (Shared::<Self>::create(), engine::global::<Waiting>());
        if waiting.has_quit.get() {
            return this;
        }
        this.search.replace(Some(search));
        this.layout.set(layout);
        waiting.requests.borrow_mut().push(this.clone());
        if engine::is_main_thread() && !is_editor_hint() {
            scene::wake();
        } else if let Some(mut object) = engine::object(this.base.id()) {
            object.call_deferred("_join_main_thread", &[]);
        }
        this
    }

    fn join_main_thread(&self) {
        scene::wake();
        // Nothing ticks in the editor, so a tool script's request is waited for here.
        if is_editor_hint() && engine::is_main_thread() {
            self.search.borrow().as_ref().map(Request::finish);
            self.poll();
            let waiting = engine::global::<Waiting>();
            let is_over = |request: &mut Shared<Self>| request.search.borrow().is_none();
            let over: Vec<_> = waiting
                .requests
                .borrow_mut()
                .extract_if(.., is_over)
                .collect();
            drop(over);
        }
    }

    /// Completes it if it has its answer. Returns whether it is still waiting.
    fn poll(&self) -> bool {
        let found = self
            .search
            .borrow()
            .as_ref()
            .map(|search| search.answer().cloned());
        let Some(Some(path)) = found else {
            return found.is_some();
        };
        let path = GridPath::of(path, self.layout.get());
        self.search.take();
        self.path.replace(Some(path.clone()));
        self.base.emit("completed", &[path.to_variant()]);
        false
    }
}

/// Completes the requests that have their answer, oldest first.
pub fn deliver_requests() {
    let waiting = engine::global::<Waiting>();
    let mut requests = waiting.requests.take();
    if !requests.is_empty() && !pool::has_workers() {
        let start = Instant::now();
        for request in &requests {
            request.search.borrow().as_ref().map(Request::finish);
            if start.elapsed() > SLICE {
                break;
            }
        }
    }
    requests.retain(|request| request.poll());
    // The handlers and other threads may have made new requests.
    waiting.requests.borrow_mut().splice(0..0, requests);
}

/// A request holds its handlers, and those must go before the script language does.
pub fn drop_requests() {
    let waiting = engine::global::<Waiting>();
    waiting.has_quit.set(true);
    for request in waiting.requests.take() {
        request.search.take();
    }
}
