//! The members of `WitsAction`.

use super::Action;
use crate::brain::task::{Task, TaskClass};
use crate::scene::{Declaration, rule};

impl TaskClass for Action {
    const NAME: &str = "WitsAction";

    fn declare(class: &mut Declaration<Task>) {
        class.describe(
            "A task that does something: a leaf of a behavior tree.\n\
             It calls its script's `run()` or the agent's `method`, and then waits for `duration`. \
             Each part is optional, and an empty action succeeds at once, so one with only a \
             `condition` is a check.\n\
             `run()` may `await`. Only `false` fails. When the action is aborted, the code after \
             the `await` never runs. A script with `physics_process` or `process` and no `run()` \
             lasts until it calls [method succeed] or [method fail].",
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

        class.help("Ends the action with success. It does nothing while the action does not run.");
        class.method("succeed()", |it: &Task| it.end(true));
        class.help("Ends the action with failure. It does nothing while the action does not run.");
        class.method("fail()", |it: &Task| it.end(false));
    }
}
