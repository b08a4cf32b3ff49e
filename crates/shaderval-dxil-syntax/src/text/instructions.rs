//! One instruction, from its first word to its last operand.

use super::lexer::Lexer;
use super::parser::Parser;
use crate::attributes::{Attributes, Slot};
use crate::error::Read;
use crate::ir::{Shape, TypeId, Value, ValueKind};
use crate::opcode::{Access, Binary, Cast, Opcode, Ordering};

/// A use of a block.
pub struct Label<'a> {
    pub name: &'a str,
    pub at: usize,
    /// Where among the module's immediates the block's number belongs.
    pub immediate: usize,
}

/// What an instruction does, and the type of its result.
type Parsed = Read<(Opcode, TypeId)>;

impl<'a> Parser<'a> {
    /// An operand whose type follows from the instruction.
    fn untyped(&mut self, ty: TypeId) -> Read<()> {
        let value = self.value(ty)?;
        self.module.operands.push(value);
        Ok(())
    }

    /// An operand after its type. Returns the type.
    fn typed(&mut self) -> Read<TypeId> {
        let ty = self.ty()?;
        self.untyped(ty).map(|()| ty)
    }

    fn then_typed(&mut self) -> Read<TypeId> {
        self.lexer.expect(",")?;
        self.typed()
    }

    /// Passes a comma, unless metadata or an alignment follows it.
    fn has_more(&mut self) -> bool {
        let mut ahead = self.lexer;
        ahead.eat(",") && !ahead.token.starts_with('!') && ahead.token != "align" && self.lexer.eat(",")
    }

    fn block_name(&mut self, labels: &mut Vec<Label<'a>>) {
        let at = self.lexer.at;
        labels.push(Label { name: self.lexer.bump(), at, immediate: self.module.immediates.len() });
        self.module.immediates.push(0);
    }

    fn then_label(&mut self, labels: &mut Vec<Label<'a>>) -> Read<()> {
        self.lexer.expect(",")?;
        self.lexer.expect("label")?;
        self.block_name(labels);
        Ok(())
    }

    pub(super) fn instruction(&mut self, labels: &mut Vec<Label<'a>>) -> Parsed {
        let word = self.lexer;
        self.lexer.bump();
        match word.token {
            "tail" | "musttail" | "notail" => {
                self.lexer.expect("call")?;
                return self.call(word.token == "musttail");
            }
            "call" => return self.call(false),
            "icmp" | "fcmp" => {
                let predicate = self.predicate(word.token)?;
                let ty = self.pair()?;
                let boolean = self.module.intern(Shape::Int(1));
                return Ok((Opcode::Compare(predicate), self.module.shaped_like(ty, boolean)));
            }
            "atomicrmw" | "cmpxchg" | "fence" => return self.atomic(word.token),
            "ret" | "br" | "switch" | "unreachable" => {
                return Ok((self.terminator(word.token, labels)?, self.module.intern(Shape::Void)));
            }
            _ => self.skip_flags()?,
        }
        match word.token {
            name if let Some(operation) = Binary::named(name) => {
                Ok((Opcode::Binary(operation), self.pair()?))
            }
            name if let Some(cast) = Cast::named(name) => {
                self.typed()?;
                self.lexer.expect("to")?;
                Ok((Opcode::Cast(cast), self.ty()?))
            }
            "fneg" | "freeze" => Ok((Opcode::Unary, self.typed()?)),
            "select" => {
                self.typed()?;
                let ty = self.then_typed()?;
                self.then_typed()?;
                self.module.pending_operands().rotate_left(1);
                Ok((Opcode::Select, ty))
            }
            "extractelement" | "insertelement" | "shufflevector" => self.vector(word),
            "extractvalue" | "insertvalue" => self.member(word),
            "phi" => self.phi(labels),
            "alloca" => self.alloca(),
            "load" => {
                let ty = self.ty()?;
                self.then_typed()?;
                Ok((Opcode::Load(self.access()?), ty))
            }
            "store" => {
                self.typed()?;
                self.then_typed()?;
                self.module.pending_operands().reverse();
                Ok((Opcode::Store(self.access()?), self.module.intern(Shape::Void)))
            }
            "getelementptr" => self.element_pointer(word),
            "va_arg" => {
                self.typed()?;
                self.lexer.expect(",")?;
                Ok((Opcode::VariableArgument, self.ty()?))
            }
            _ => Err(word.expected("an instruction that DXIL has")),
        }
    }

    /// Two operands after their one type.
    fn pair(&mut self) -> Read<TypeId> {
        let ty = self.typed()?;
        self.lexer.expect(",")?;
        self.untyped(ty).map(|()| ty)
    }

    fn vector(&mut self, word: Lexer<'a>) -> Parsed {
        let vector = self.typed()?;
        let &Shape::Vector(_, element) = self.module.shape(vector) else {
            return Err(word.error("the first operand is no vector".into()));
        };
        self.then_typed()?;
        Ok(match word.token {
            "extractelement" => (Opcode::ExtractElement, element),
            "insertelement" => (Opcode::InsertElement, self.then_typed().map(|_| vector)?),
            _ => (Opcode::Shuffle, self.then_typed().map(|mask| self.module.shaped_like(mask, element))?),
        })
    }

    fn member(&mut self, word: Lexer<'a>) -> Parsed {
        let inserts = word.token == "insertvalue";
        let whole = self.typed()?;
        if inserts {
            self.then_typed()?;
        }
        while self.has_more() {
            self.module.immediates.push(self.lexer.number()?);
        }
        let member = self.module.extracted(whole, self.module.pending_immediates());
        let member = member.ok_or_else(|| word.error("the indices name no member".into()))?;
        Ok(if inserts { (Opcode::InsertValue, whole) } else { (Opcode::ExtractValue, member) })
    }

    fn phi(&mut self, labels: &mut Vec<Label<'a>>) -> Parsed {
        let ty = self.ty()?;
        loop {
            self.lexer.expect("[")?;
            self.untyped(ty)?;
            self.lexer.expect(",")?;
            self.block_name(labels);
            self.lexer.expect("]")?;
            if !self.has_more() {
                return Ok((Opcode::Phi, ty));
            }
        }
    }

    fn alloca(&mut self) -> Parsed {
        let ty = self.ty()?;
        if self.has_more() {
            self.typed()?;
        } else {
            let one = Value { ty: self.module.intern(Shape::Int(32)), kind: ValueKind::Int(1) };
            self.module.operands.push(self.module.values.alloc(one));
        }
        self.access()?;
        let target = Some(ty).filter(|_| !self.is_from_newer_llvm());
        Ok((Opcode::Alloca, self.module.intern(Shape::Pointer(target, 0))))
    }

    fn ordering(&mut self) -> Ordering {
        if self.lexer.eat("syncscope") {
            while !matches!(self.lexer.bump(), ")" | "") {}
        }
        self.lexer.eat("singlethread");
        let ordering = Ordering::named(self.lexer.token);
        if ordering.is_some() {
            self.lexer.bump();
        }
        ordering.unwrap_or(Ordering::Plain)
    }

    /// The ordering and the alignment, each of which may be absent.
    fn access(&mut self) -> Read<Access> {
        let ordering = self.ordering();
        let mut ahead = self.lexer;
        let has_alignment = ahead.eat(",") && ahead.eat("align");
        if has_alignment {
            self.lexer = ahead;
            self.alignment()?;
        }
        Ok(Access { ordering, has_alignment })
    }

    fn element_pointer(&mut self, word: Lexer<'a>) -> Parsed {
        let source = self.ty()?;
        let pointer = self.then_typed()?;
        while self.has_more() {
            self.typed()?;
        }
        if !self.module.points_to(pointer, source) {
            return Err(word.error("the pointer does not point to the type that is named".into()));
        }
        let indices = self.module.pending_operands()[1..].to_vec();
        let ty = self.module.element_pointer(source, pointer, &indices);
        Ok((Opcode::ElementPointer, ty.ok_or_else(|| word.error("the indices name no element".into()))?))
    }

    fn atomic(&mut self, word: &str) -> Parsed {
        if word == "fence" {
            self.ordering();
            return Ok((Opcode::Fence, self.module.intern(Shape::Void)));
        }
        self.lexer.eat("weak");
        self.lexer.eat("volatile");
        if word == "atomicrmw" {
            let _operation = self.lexer.bump();
        }
        self.typed()?;
        let ty = self.then_typed()?;
        if word == "atomicrmw" {
            return Ok((Opcode::AtomicUpdate(self.access()?.ordering), ty));
        }
        self.then_typed()?;
        let opcode = Opcode::CompareExchange { success: self.ordering(), failure: self.access()?.ordering };
        let boolean = self.module.intern(Shape::Int(1));
        Ok((opcode, self.module.intern(Shape::Struct(String::new(), vec![ty, boolean]))))
    }

    fn call(&mut self, must_be_tail: bool) -> Parsed {
        let mut attributes = Attributes::new();
        self.flags(Slot::Result, &mut attributes)?;
        let stated = self.ty()?;
        let callee = self.lexer;
        if !self.lexer.bump().starts_with(['@', '%']) {
            return Err(callee.expected("the name of a function"));
        }
        self.lexer.expect("(")?;
        let mut position = 0;
        let parameters = self.list(")", |parser| {
            let ty = parser.ty()?;
            parser.flags(Slot::Parameter(position), &mut attributes)?;
            position += 1;
            match parser.module.shape(ty) {
                Shape::Metadata => parser.metadata().map(|_| ty),
                _ => parser.untyped(ty).map(|()| ty),
            }
        })?;
        self.function_attributes(&mut attributes)?;
        if !attributes.is_empty() {
            self.module.call_attributes.push((self.module.instructions.len(), attributes));
        }

        // The call states either the callee's whole type, or its result.
        let (ty, result) = match *self.module.shape(stated) {
            Shape::Function { result, .. } => (stated, result),
            _ => (
                self.module.intern(Shape::Function { result: stated, parameters, is_variadic: false }),
                stated,
            ),
        };
        let pointer = self.module.intern(Shape::Pointer(Some(ty), 0));
        let callee = self.named_value(callee, pointer)?;
        if self.is_from_newer_llvm() {
            // With opaque pointers, a call need not agree with its callee.
            self.global_uses.pop();
        }
        self.module.operands.push(callee);
        self.module.pending_operands().rotate_right(1);
        Ok((Opcode::Call { must_be_tail }, result))
    }

    /// Passes `void`, unless it begins the type of a function.
    fn eat_void(&mut self) -> bool {
        let mut ahead = self.lexer;
        ahead.eat("void") && ahead.token != "(" && self.lexer.eat("void")
    }

    fn terminator(&mut self, word: &str, labels: &mut Vec<Label<'a>>) -> Read<Opcode> {
        match word {
            "ret" if self.eat_void() => Ok(Opcode::Return),
            "ret" => self.typed().map(|_| Opcode::Return),
            "br" if self.lexer.eat("label") => {
                self.block_name(labels);
                Ok(Opcode::Branch)
            }
            "br" => {
                self.typed()?;
                self.then_label(labels)?;
                self.then_label(labels).map(|()| Opcode::Branch)
            }
            "switch" => {
                self.typed()?;
                self.then_label(labels)?;
                self.lexer.expect("[")?;
                while !self.lexer.eat("]") {
                    self.typed()?;
                    self.then_label(labels)?;
                }
                Ok(Opcode::Switch)
            }
            _ => Ok(Opcode::Unreachable),
        }
    }
}
