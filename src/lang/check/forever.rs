//! `forever`, and what may stand around it.

use super::Checker;
use crate::base::fault::{Fault, Result, Site, Span};
use crate::lang::ir::{Expr, Loop, LoopKind, Stmt};
use crate::lang::syntax::ast::{Block, Statement};

impl<'a> Checker<'a> {
    pub(super) fn forever(
        &mut self,
        keyword: Span,
        body: &'a Block,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        if self.scope.gives_value {
            return Err(Fault::syntax(keyword, "`forever` cannot stand in a setting")
                .help("write it in the program, and set a `def` that it uses"));
        }
        self.forever = Some(keyword);
        let first_own = self.variables.len();
        let (body, again) = (self.block(body)?, Expr::number(1, keyword));
        let (kind, site) = (LoopKind::Forever, Site(keyword));
        out.push(Stmt::Loop(Box::new(Loop { body, again, kind, first_own, site })));
        Ok(())
    }

    /// All outputs come after `forever`, and nothing else does but `def`s.
    pub(super) fn check_place_of_forever(&self, statements: &[Statement]) -> Result<()> {
        let is_forever = |statement: &Statement| matches!(statement, Statement::Forever { .. });
        let Some(place) = statements.iter().position(is_forever) else { return Ok(()) };
        for statement in &statements[..place] {
            if let Statement::Output { value, .. } = statement {
                return Err(Fault::syntax(value.span, "this output comes before `forever`")
                    .help("move it to the end: all outputs describe the long run"));
            }
        }
        let Some(late) = statements[place + 1..].iter().find_map(start_of_action) else {
            return Ok(());
        };
        let fault = Fault::syntax(late, "only outputs can follow `forever`, which never ends");
        Err(fault.help(match self.text(late) {
            "forever" => "do the work of both loops in one",
            "given" => "for the share of the passes in which both hold, write `output a and b`",
            "let" | "var" | "pool" => {
                "work it out in the output, as in `output { let y = x + 1; y * y }`"
            }
            _ => "move it into the loop, or before it",
        }))
    }
}

/// The first word of a statement, unless it is an output or a `def`.
fn start_of_action(statement: &Statement) -> Option<Span> {
    match statement {
        Statement::Output { .. }
        | Statement::Goal { .. }
        | Statement::Def(_)
        | Statement::Import { .. } => None,
        Statement::Show(show) => Some(show.caption),
        Statement::Choose(choose) => Some(choose.keyword),
        Statement::Declare(declaration) => Some(declaration.keyword),
        Statement::Assign { name, .. } => Some(*name),
        Statement::Loop(the_loop) => Some(the_loop.keyword),
        Statement::For(the_loop) => Some(the_loop.keyword),
        Statement::Forever { keyword, .. } | Statement::Given { keyword, .. } => Some(*keyword),
        Statement::Expr(ast) => Some(ast.span),
    }
}

pub(super) fn in_forever(given: Span) -> Fault {
    Fault::syntax(
        given,
        "`given` cannot stand in `forever`: an endless game would fail it some day",
    )
    .help("to roll again until it holds, write `repeat { ... } until condition`")
}
