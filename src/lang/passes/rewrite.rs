//! Finds and replaces the uses of variables in checked code.

use crate::lang::ir::{Expr, Kind, Level, Mapper, Part, Pool, Slot, Stmt};

/// Where each use of `slot` stands in some statements and the value after them.
pub(crate) fn uses(slot: Slot, stmts: &[Stmt], value: &Expr) -> Vec<Level> {
    fn find(slot: Slot, part: Part<'_>, outer: Level, found: &mut Vec<Level>) {
        match part {
            Part::PoolVar(used, level) if used == slot => found.push(outer.around(level)),
            Part::Expr(expr, level) if expr.reads(slot) => match &expr.kind {
                Kind::Var(_) => found.push(outer.around(level)),
                kind => kind.parts(&mut |part| find(slot, part, outer.around(level), found)),
            },
            _ => {}
        }
    }
    let (mut found, top) = (Vec::new(), Level::default());
    stmts.iter().for_each(|stmt| stmt.parts(top, &mut |part| find(slot, part, top, &mut found)));
    find(slot, Part::Expr(value, top), top, &mut found);
    found
}

/// `expr` with zero in place of a variable.
pub(crate) fn zeroed(expr: &Expr, slot: Slot) -> Expr {
    let mut replace =
        |expr: &Expr| matches!(expr.kind, Kind::Var(_)).then(|| Expr::number(0, expr.span));
    Rewriter { slots: &[slot], on_expr: &mut replace, on_pool: &mut |_| None }.expr(expr)
}

/// Copies code from the top down, offering each part that reads one of `slots` for replacement.
pub(crate) struct Rewriter<'a> {
    pub slots: &'a [Slot],
    pub on_expr: &'a mut dyn FnMut(&Expr) -> Option<Expr>,
    /// Is offered the pool variables among the slots.
    pub on_pool: &'a mut dyn FnMut(Slot) -> Option<Pool>,
}

impl Mapper for Rewriter<'_> {
    fn expr(&mut self, expr: &Expr) -> Expr {
        if !self.slots.iter().any(|&slot| expr.reads(slot)) {
            return expr.clone();
        }
        (self.on_expr)(expr).unwrap_or_else(|| expr.map_children(self))
    }

    fn pool(&mut self, pool: &Pool) -> Pool {
        let replaced = match pool {
            Pool::Var(slot) if self.slots.contains(slot) => (self.on_pool)(*slot),
            _ => None,
        };
        replaced.unwrap_or_else(|| pool.map_children(self))
    }
}

impl Rewriter<'_> {
    /// Rewrites the statement at this place or, past the last, the value.
    pub fn at(&mut self, place: usize, stmts: &mut [Stmt], value: &mut Expr) {
        match stmts.get_mut(place) {
            Some(stmt) => *stmt = stmt.map_children(self),
            None => *value = self.expr(value),
        }
    }

    /// Rewrites statements and the value after them in place.
    pub fn rest(&mut self, stmts: &mut [Stmt], value: &mut Expr) {
        let copies = self.stmts(stmts);
        stmts.iter_mut().zip(copies).for_each(|(stmt, copy)| *stmt = copy);
        *value = self.expr(value);
    }
}
