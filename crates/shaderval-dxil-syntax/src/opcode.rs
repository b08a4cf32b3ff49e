//! What an instruction does. The numbers are bitcode's, and the words are those of the text form.

coded! {
    /// Bitcode gives the floating-point operations the numbers of the signed ones. Here they have their own.
    Binary {
        Add = 0 "add", Subtract = 1 "sub", Multiply = 2 "mul", UnsignedDivide = 3 "udiv", SignedDivide = 4 "sdiv",
        UnsignedRemainder = 5 "urem", SignedRemainder = 6 "srem", ShiftLeft = 7 "shl", LogicalShiftRight = 8 "lshr",
        ArithmeticShiftRight = 9 "ashr", And = 10 "and", Or = 11 "or", Xor = 12 "xor",
        FloatAdd = 16 "fadd", FloatSubtract = 17 "fsub", FloatMultiply = 18 "fmul", FloatDivide = 20 "fdiv",
        FloatRemainder = 22 "frem",
    }
}

impl Binary {
    /// Added to an operation's number in bitcode, if it works on floats.
    pub(crate) const FLOAT: u64 = 16;

    pub fn is_float(self) -> bool {
        self >= Self::FloatAdd
    }
}

coded! {
    Cast {
        Truncate = 0 "trunc", ZeroExtend = 1 "zext", SignExtend = 2 "sext", FloatToUnsigned = 3 "fptoui",
        FloatToSigned = 4 "fptosi", UnsignedToFloat = 5 "uitofp", SignedToFloat = 6 "sitofp",
        FloatTruncate = 7 "fptrunc", FloatExtend = 8 "fpext", PointerToInt = 9 "ptrtoint",
        IntToPointer = 10 "inttoptr", Bits = 11 "bitcast", AddressSpace = 12 "addrspacecast",
    }
}

coded! {
    /// The ordering of an access to memory. Any but the first makes it atomic.
    Ordering {
        Plain = 0 "plain", Unordered = 1 "unordered", Monotonic = 2 "monotonic", Acquire = 3 "acquire",
        Release = 4 "release", AcquireRelease = 5 "acq_rel", Sequential = 6 "seq_cst",
    }
}

/// What a comparison asks, by its number in bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate(pub(crate) u8);

impl Predicate {
    const OF_FLOATS: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
        "une", "true",
    ];
    const OF_INTEGERS: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    const FIRST_OF_INTEGERS: usize = 32;

    pub(crate) fn of(number: u64) -> Option<Self> {
        let of_integers = (number as usize).wrapping_sub(Self::FIRST_OF_INTEGERS) < Self::OF_INTEGERS.len();
        (of_integers || (number as usize) < Self::OF_FLOATS.len()).then_some(Self(number as u8))
    }

    pub(crate) fn named(word: &str, is_float: bool) -> Option<Self> {
        let (words, first) = if is_float {
            (&Self::OF_FLOATS[..], 0)
        } else {
            (&Self::OF_INTEGERS[..], Self::FIRST_OF_INTEGERS)
        };
        words.iter().position(|&known| known == word).map(|position| Self((first + position) as u8))
    }

    /// Whether it is `eq` or `ne`.
    pub fn is_integer_equality(self) -> bool {
        matches!(usize::from(self.0).checked_sub(Self::FIRST_OF_INTEGERS), Some(0 | 1))
    }

    /// Its word in the text form, if it compares integers.
    pub(crate) fn integer_word(self) -> Option<&'static str> {
        Self::OF_INTEGERS.get(usize::from(self.0).checked_sub(Self::FIRST_OF_INTEGERS)?).copied()
    }

    pub fn is_float(self) -> bool {
        usize::from(self.0) < Self::FIRST_OF_INTEGERS
    }
}

/// How a load or a store reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub ordering: Ordering,
    pub has_alignment: bool,
}

/// Operands stand in bitcode's order, which the comments give where the text form has another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Binary(Binary),
    Cast(Cast),
    Compare(Predicate),
    /// `fneg` or `freeze`, which only a newer LLVM has.
    Unary,
    /// The condition comes last.
    Select,
    /// Its immediates are the blocks that its operands come from.
    Phi,
    ExtractElement,
    InsertElement,
    Shuffle,
    /// Its immediates are the indices.
    ExtractValue,
    /// Its immediates are the indices.
    InsertValue,
    Alloca,
    Load(Access),
    /// The pointer comes first.
    Store(Access),
    ElementPointer,
    AtomicUpdate(Ordering),
    CompareExchange {
        success: Ordering,
        failure: Ordering,
    },
    Fence,
    VariableArgument,
    /// The callee comes first. Arguments that are metadata are left out.
    Call {
        must_be_tail: bool,
    },
    Return,
    /// Its immediates are its targets.
    Branch,
    /// Its operands are the selector and the cases. Its immediates are the default target and those of the cases.
    Switch,
    Unreachable,
}

impl Opcode {
    pub fn ends_block(self) -> bool {
        matches!(self, Self::Return | Self::Branch | Self::Switch | Self::Unreachable)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call { .. })
    }
}
