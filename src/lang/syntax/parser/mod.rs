//! A recursive-descent parser. This file reads statements.
//!
//! ```text
//! program    = statement { (newline | ";") statement }
//! statement  = ("let" | "var") name "=" expr | "pool" name "=" item | "import" text
//!            | name { selector } ("=" | "+=" | "-=") item | "output" [text ":"] expr ["given" expr]
//!            | "def" name ["(" ["def"] name, ... ")"] ("=" expr | block)
//!            | "while" expr block | "repeat" block "until" expr | "repeat" expr block
//!            | "for" name "in" item block | "forever" block | "given" expr | expr
//!            | "choose" name "in" item ["where" expr] ["as" expr] [block ["else" block]]
//!            | ("maximize" | "minimize") [text ":"] expr
//! item       = expr [".." expr]
//! expr       = all { "or" all }               all     = not { "and" not }
//! not        = "not" not | sum [compare sum]  sum     = product { ("+" | "-") product }
//! product    = signed { ("*" | "/" | "//" | "%") signed }
//! signed     = ("-" | "+") signed | primary { selector } ["of" signed]
//! selector   = "[" expr "]" | "." name        each    = "for" name "in" item, ... ["where" expr] ":" expr
//! primary    = number | text | name ["(" items ")"] | "(" expr ")" | block | dice | group
//!            | "[" (items | each) "]" | "(" name ":" expr, ... ")"
//!            | "if" expr block ["else" (block | if)] | "match" expr "{" arms "}"
//! dice       = [operand] die { modifier }     operand = number | "(" expr ")"
//! die        = "d" (operand | "%" | "F") [faces] | "d" faces | "dw{" weights "}"
//! group      = "{" expr "," exprs "}" { modifier }
//! ```

mod branch;
mod choose;
mod dice;
mod expr;
pub(crate) mod faces;
mod given;
mod lists;
mod loops;
mod modifier;
mod phrases;
mod stray;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ast::{
    Ast, Block, Declaration, Def, Footprint, Holder, LoopForm, Parameter, Script, Statement, Syntax,
};
use super::scanner::{self, Scanner};
use crate::base::fault::{Fault, Result, Span};
use crate::lang::ops::Binary;
use crate::lang::source::Source;
use crate::lang::syntax::scanner::ACCEPTED_COMMANDS;

const MAX_NESTING: usize = 128;

pub(crate) fn too_deep(span: Span) -> Fault {
    Fault::limit(format!("the program is nested more than {MAX_NESTING} deep"))
        .at(span)
        .help("give inner parts names with `let`, one after the other")
}

pub(crate) fn parse(source: &Source) -> Result<Script> {
    let mut parser = Parser {
        scan: Scanner::new(source),
        depth: 0,
        in_brackets: false,
        footprint: Footprint::default(),
        choices: 0,
        indices: Vec::new(),
        last_term: None,
        declared: FxHashSet::default(),
        defs: Vec::new(),
    };
    parser.scan.skip(true);
    let _chat_command = ACCEPTED_COMMANDS.iter().any(|command| parser.eat_command(command));
    parser.scan.skip(true);
    let start = parser.scan.here();
    let inline_roll = !parser.sees_list_of_lists() && parser.scan.eat("[[");
    let statements = parser.statements(Vec::new())?;
    if inline_roll && !parser.scan.eat("]]") {
        return Err(parser.scan.expected("`]]`"));
    }
    let span = parser.scan.since(start);
    parser.scan.skip(true);
    if parser.scan.peek().is_some() {
        let fault = parser.scan.expected("the end of the program");
        if inline_roll {
            return Err(fault.otherwise("give the roll of one `[[ ]]`, without the text around it"));
        }
        return Err(fault);
    }
    Ok(Script { body: Block { statements, span }, footprint: parser.footprint })
}

struct Parser<'a> {
    scan: Scanner<'a>,
    depth: usize,
    /// Whether a line end counts as a space here.
    in_brackets: bool,
    footprint: Footprint,
    choices: usize,
    /// The names that have been used within the index of a list.
    indices: Vec<Span>,
    /// The latest dice term or group. Only advice uses it, and the fields below.
    last_term: Option<Span>,
    /// The names of the variables and `def`s so far.
    declared: FxHashSet<&'a str>,
    defs: Vec<Arc<Def>>,
}

impl Parser<'_> {
    fn eat_command(&mut self, command: &str) -> bool {
        let mut after = self.scan;
        let found = after.eat(command) && !after.peek().is_some_and(char::is_alphabetic);
        found && self.scan.eat(command)
    }

    /// Parses something one level deeper.
    fn nested<T>(
        &mut self,
        in_brackets: bool,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.scan.here()));
        }
        self.depth += 1;
        let outer = std::mem::replace(&mut self.in_brackets, in_brackets);
        let result = parse(self);
        self.in_brackets = outer;
        self.depth -= 1;
        result
    }

    fn node(&mut self, kind: Syntax, span: Span) -> Ast {
        self.footprint.nodes += 1;
        Ast { kind, span }
    }

    /// The scanner as it would be at the next token.
    fn upcoming(&self) -> Scanner<'_> {
        let mut scan = self.scan;
        scan.skip(self.in_brackets);
        scan
    }

    /// Moves past spaces and whatever `eat` takes, or stays put if it takes nothing.
    fn accept_with(&mut self, lines: bool, eat: impl FnOnce(&mut Scanner<'_>) -> bool) -> bool {
        let mut scan = self.scan;
        scan.skip(lines);
        let found = eat(&mut scan);
        if found {
            self.scan = scan;
        }
        found
    }

    fn accept(&mut self, token: &str) -> bool {
        self.accept_with(self.in_brackets, |scan| scan.eat(token))
    }

    fn accept_keyword(&mut self, keyword: &str) -> bool {
        self.accept_with(self.in_brackets, |scan| scan.eat_keyword(keyword))
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.accept(token) {
            Ok(())
        } else {
            Err(self.upcoming().expected(&format!("`{token}`")))
        }
    }

    /// Items between commas, up to and including `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.nested(true, |parser| {
            let mut items = Vec::new();
            while !parser.accept(close) {
                parser.scan.skip(true);
                items.push(item(parser)?);
                if !parser.accept(",") && !parser.upcoming().sees(close) {
                    return Err(parser.upcoming().expected(&format!("`,` or `{close}`")));
                }
            }
            Ok(items)
        })
    }

    /// Reads more statements, up to a closing bracket or the end.
    fn statements(&mut self, mut statements: Vec<Statement>) -> Result<Vec<Statement>> {
        let mut start_of_last = None;
        loop {
            if let Some(last) = statements.last() {
                self.end_of_statement(last, start_of_last)?;
            }
            let end_of_last = self.scan.here();
            while self.accept_with(true, |scan| scan.eat(";")) {}
            self.scan.skip(true);
            match self.scan.peek() {
                None | Some('}' | ']') => return Ok(statements),
                Some(sign @ ('+' | '-' | '*' | '/'))
                    if !statements.is_empty() && self.scan.at_line_start() =>
                {
                    return Err(self.leading_sign(end_of_last, sign));
                }
                Some(_) => {
                    start_of_last = Some(self.scan.here());
                    statements.push(self.statement()?);
                }
            }
        }
    }

    fn leading_sign(&self, end_of_last: Span, sign: char) -> Fault {
        let between = self.scan.text(self.scan.since(end_of_last));
        let mut after = self.scan;
        let signs = after.take_while(|c| c == sign);
        after.take_while(|c| c == ' ');
        let joined = format!(" {signs}{}", if between.contains('#') { between } else { " " });
        Fault::syntax(self.scan.ahead(1), format!("a line cannot start with `{sign}`"))
            .rewrite("to continue the line above", after.since(end_of_last), joined)
            .otherwise(format!("to continue the line above, end that line with the `{sign}`"))
            .help("to start a new expression with a sign, put it in parentheses")
    }

    fn end_of_statement(&self, statement: &Statement, start: Option<Span>) -> Result<()> {
        let next = self.upcoming();
        let ends_in_block = match statement {
            Statement::Loop(the_loop) => the_loop.form != LoopForm::Until,
            Statement::For(_) | Statement::Forever { .. } => true,
            Statement::Choose(choose) => choose.body.is_some(),
            Statement::Def(def) => matches!(def.body.kind, Syntax::Block(_)),
            Statement::Expr(expr) => !expr.has_value(),
            _ => false,
        };
        if ends_in_block || matches!(next.peek(), None | Some('\n' | ';' | '}' | ']')) {
            return Ok(());
        }
        if let Some(start) = start.filter(|_| next.peek_word().eq_ignore_ascii_case("given")) {
            return Err(self.trailing_given(statement, self.scan.since(start)));
        }
        Err(self.stray_text(statement))
    }

    fn statement(&mut self) -> Result<Statement> {
        self.footprint.nodes += 1;
        let keyword = self.scan.ahead(self.scan.peek_word().len());
        if self.scan.eat_keyword("let") {
            return self.declaration(Holder::Let, keyword);
        }
        if self.scan.eat_keyword("var") {
            return self.declaration(Holder::Var, keyword);
        }
        if self.sees_pool_declaration() && self.scan.eat_keyword("pool") {
            return self.declaration(Holder::Pool, keyword);
        }
        if self.scan.eat_keyword("for") {
            return self.for_loop(keyword);
        }
        if self.scan.eat_keyword("forever") {
            return self.forever(keyword);
        }
        if self.scan.eat_keyword("given") {
            return Ok(Statement::Given { keyword, condition: self.expr()? });
        }
        if self.scan.eat_keyword("def") {
            return self.def(keyword);
        }
        if self.scan.eat_keyword("output") {
            let (name, value) = self.named_value(keyword)?;
            return Ok(Statement::Output {
                keyword,
                name,
                value,
                condition: self.clause("given")?,
            });
        }
        if self.scan.eat_keyword("import") {
            return self.import(keyword);
        }
        if self.scan.eat_keyword("choose") {
            return self.choose(keyword);
        }
        if self.scan.eat_keyword("while") {
            return self.headed_loop(LoopForm::While, keyword);
        }
        if self.scan.eat_keyword("repeat") {
            return self.repeat(keyword);
        }
        if let Some(assignment) = self.assignment()? {
            return Ok(assignment);
        }
        self.refuse_other_assignments()?;
        if let Some(show) = self.show()? {
            return Ok(show);
        }
        if let Some(goal) = self.goal(keyword)? {
            return Ok(goal);
        }
        Ok(Statement::Expr(self.expr()?))
    }

    /// `None` unless one starts here.
    fn assignment(&mut self) -> Result<Option<Statement>> {
        let mut after = self.past_target();
        after.skip(false);
        let operators = [("+=", Some(Binary::Add)), ("-=", Some(Binary::Subtract)), ("=", None)];
        let Some((token, op)) = operators.into_iter().find(|(token, _)| after.eat(token)) else {
            return Ok(None);
        };
        let is_named = !self.scan.at_digit() && !scanner::starts_with_die(self.scan.rest());
        if !is_named || after.sees("=") || after.sees(">") {
            return Ok(None);
        }
        let (name, mut path) = (self.name()?, Vec::new());
        while let Some(selector) = self.selector(true)? {
            path.push(selector);
        }
        self.expect(token)?;
        Ok(Some(Statement::Assign { name, path, op, value: self.item()? }))
    }

    fn import(&mut self, keyword: Span) -> Result<Statement> {
        self.require_top_level(keyword, "move it to the top of the program")?;
        self.scan.skip(false);
        let start = self.scan.here();
        if !self.scan.sees("\"") {
            let fault = self.scan.expected("the path of a file, in double quotes");
            return Err(fault.help("write `import \"rules.dice\"`; `import` cannot be a name"));
        }
        self.scan.quoted()?;
        Ok(Statement::Import { keyword, path: self.scan.since(start) })
    }

    /// Such as `stake *= 2`.
    fn refuse_other_assignments(&self) -> Result<()> {
        let mut after = self.past_target();
        let name = self.scan.text(after.since(self.scan.here()));
        after.skip(false);
        let start = after.here();
        let sign = after.take_while(|c| "*/%".contains(c));
        if !self.declared.contains(self.scan.peek_word()) || sign.is_empty() || !after.eat("=") {
            return Ok(());
        }
        let fault = Fault::syntax(after.since(start), format!("there is no `{sign}=`"));
        Err(fault.help(format!("write it out, as in `{name} = {name} {sign} (...)`")))
    }

    /// `pool` is no keyword, so it starts a statement only before a name and `=`.
    fn sees_pool_declaration(&self) -> bool {
        let mut after = self.scan;
        if !after.eat_keyword("pool") {
            return false;
        }
        after.skip(false);
        let name = after.peek_word();
        after.advance(name.len());
        after.skip(false);
        !name.is_empty() && after.eat("=") && !after.sees("=") && !after.sees(">")
    }

    fn declaration(&mut self, holder: Holder, keyword: Span) -> Result<Statement> {
        let name = self.name()?;
        self.declared.insert(self.scan.text(name));
        self.expect("=")?;
        let value = self.item()?;
        Ok(Statement::Declare(Box::new(Declaration { holder, keyword, name, value })))
    }

    fn name(&mut self) -> Result<Span> {
        self.scan.skip(self.in_brackets);
        let word = self.scan.peek_word();
        let span = self.scan.ahead(word.len());
        let refuse = |why: &str| {
            Err(Fault::syntax(span, format!("`{word}` {why}")).help("choose another name"))
        };
        if word.is_empty() || self.scan.at_digit() {
            return Err(self.scan.expected("a name"));
        } else if word.eq_ignore_ascii_case("d") || scanner::starts_with_die(word) {
            return refuse("reads as a die, so it cannot be a name");
        } else if scanner::is_keyword(word) || word == "_" {
            return refuse("is a keyword, so it cannot be a name");
        }
        Ok(self.scan.advance(word.len()))
    }

    fn require_top_level(&self, keyword: Span, instead: &str) -> Result<()> {
        let message = format!("`{}` can only stand at the top level", self.scan.text(keyword));
        if self.depth == 0 { Ok(()) } else { Err(Fault::syntax(keyword, message).help(instead)) }
    }

    fn def(&mut self, keyword: Span) -> Result<Statement> {
        self.require_top_level(
            keyword,
            "move it out of the block, and pass what it needs as parameters",
        )?;
        let name = self.name()?;
        let parameters =
            if self.accept("(") { self.list(")", Self::parameter)? } else { Vec::new() };
        if !self.accept("=") && !self.accept_with(true, |scan| scan.sees("{")) {
            return Err(self.upcoming().expected("`=` or `{`"));
        }
        let outer = std::mem::take(&mut self.footprint);
        let body = self.expr()?;
        let footprint = std::mem::replace(&mut self.footprint, outer);
        let def = Arc::new(Def { span: self.scan.since(name), name, parameters, body, footprint });
        self.declared.insert(self.scan.text(name));
        self.defs.push(Arc::clone(&def));
        Ok(Statement::Def(def))
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let is_def = self.accept_keyword("def");
        Ok(Parameter { name: self.name()?, is_def })
    }

    /// What follows `output`, or the word of a goal.
    fn named_value(&mut self, keyword: Span) -> Result<(Option<Span>, Ast)> {
        self.require_top_level(
            keyword,
            "keep the value in a `var`, and output that after the block",
        )?;
        let name = self.caption();
        let value = self.expr()?;
        let mut after = self.upcoming();
        if after.eat_keyword("named") {
            let fault = self.upcoming().expected("the end of the statement");
            let fault = fault.otherwise("the name goes first, as in `output \"name\": d6`");
            after.skip(false);
            let Some(name) = after.sees("\"").then(|| after.quoted().ok()).flatten() else {
                return Err(fault);
            };
            let named = format!("\"{name}\": {}", self.scan.text(value.span));
            return Err(fault.rewrite("to name the output", after.since(value.span), named));
        }
        Ok((name, value))
    }

    /// A text and a colon, if they come next.
    fn caption(&mut self) -> Option<Span> {
        let mut caption = None;
        self.accept_with(false, |scan| {
            let start = scan.here();
            let quoted = scan.sees("\"") && scan.quoted().is_ok();
            let span = scan.since(start);
            scan.skip(false);
            caption = (quoted && scan.eat(":")).then_some(span);
            caption.is_some()
        });
        caption
    }

    fn block(&mut self) -> Result<Block> {
        if !self.accept_with(true, |scan| scan.sees("{")) {
            let fault = self.upcoming().expected("`{`");
            return Err(if self.upcoming().sees("=") {
                fault
                    .rewrite("to compare", self.upcoming().ahead(1), "==")
                    .otherwise("to compare, write `==`")
            } else {
                fault
            });
        }
        let open = self.scan.advance(1);
        let statements = self.nested(false, |parser| parser.statements(Vec::new()))?;
        self.close_block(open, statements)
    }

    fn close_block(&mut self, open: Span, statements: Vec<Statement>) -> Result<Block> {
        if !self.scan.eat("}") {
            return Err(Fault::syntax(open, "this `{` is never closed")
                .rewrite("to close it at the end", self.scan.here(), " }")
                .otherwise("add a `}`"));
        }
        Ok(Block { statements, span: self.scan.since(open) })
    }
}
