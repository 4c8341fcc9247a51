//! The members of `WitsAction`.

use super::Action;
use crate::actions::legs;
use crate::actions::settings::declare_expression;
use crate::brain::task::{Task, TaskClass};
use crate::scene::{Declaration, rule};

impl TaskClass for Action {
    const NAME: &str = "WitsAction";

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that does something: a leaf of a behavior tree.\n\
             It walks to `go_to`, plays `animation`, calls its script's `run()` or the agent's \
             `method`, and then waits for `duration`. \
             Each part is optional, and an empty action succeeds at once, so one with only a \
             `condition` is a check.\n\
             `run()` may `await`. Only `false` fails. When the action is aborted, the code after \
             the `await` never runs. A script with `physics_process` or `process` and no `run()` \
             lasts until it calls [method succeed] or [method fail].",
        );

        class.help(
            "An expression: the node or the global point that the agent's mover walks to, such as \
             `target`. It is read on each tick. The action fails on null, when no path leads there, \
             and when the node is gone.",
        );
        declare_expression(class, "go_to", "", |it| &it.kind::<Self>().walk.go_to);

        class.help(
            "An animation to play and wait for: one of an AnimationPlayer or an animated sprite, or \
             a state or a OneShot node of an AnimationTree. A loop plays once through, or for \
             `duration` if that is set.",
        );
        class.setting(
            "animation",
            |it| &it.kind::<Self>().animation.name,
            rule::any(),
        );

        class.help(
            "A method of the agent to call, when the action's own script has no `run()`. It takes \
             no arguments, and may `await`. Only `false` fails.",
        );
        class.setting("method", |it| &it.kind::<Self>().script.method, rule::any());

        let seconds = || rule::seconds(0.0, 60.0);
        class.help("Seconds to wait at the end, on the machine's clock.");
        class.setting(
            "duration",
            |it| &it.kind::<Self>().duration.least,
            seconds(),
        );
        class.help("When above `duration`, each wait is a random time between the two.");
        class.setting(
            "duration_max",
            |it| &it.kind::<Self>().duration.most,
            seconds(),
        );

        class.group("Walking", "");
        class.help("An expression: a node or a global point that the agent faces while it runs.");
        declare_expression(class, "face_toward", "", |it| {
            &it.kind::<Self>().walk.face_toward
        });

        class.help(
            "The agent stands while it runs, except to walk to `go_to`. Any other order of its mover \
             waits.",
        );
        class.setting(
            "stand_still",
            |it| &it.kind::<Self>().walk.stand_still,
            rule::flag(false),
        );
        legs::declare::<Self>(class);

        class.help("Ends the action with success. It does nothing while the action does not run.");
        class.method("succeed()", |it: &Task| it.end(true));
        class.help("Ends the action with failure. It does nothing while the action does not run.");
        class.method("fail()", |it: &Task| it.end(false));
    }
}
