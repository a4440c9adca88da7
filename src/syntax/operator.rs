//! The operators, which the syntax tree and the typed tree share. Each displays as its spelling.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[rustfmt::skip]
pub enum BinaryOp {
    #[strum(serialize = "*")] Mul,
    #[strum(serialize = "/")] Div,
    #[strum(serialize = "%")] Rem,
    #[strum(serialize = "+")] Add,
    #[strum(serialize = "-")] Sub,
    #[strum(serialize = "<<")] Shl,
    #[strum(serialize = ">>")] Shr,
    #[strum(serialize = "<")] Less,
    #[strum(serialize = ">")] Greater,
    #[strum(serialize = "<=")] LessEqual,
    #[strum(serialize = ">=")] GreaterEqual,
    #[strum(serialize = "==")] Equal,
    #[strum(serialize = "!=")] NotEqual,
    #[strum(serialize = "&")] BitAnd,
    #[strum(serialize = "^")] BitXor,
    #[strum(serialize = "|")] BitOr,
    #[strum(serialize = "&&")] And,
    #[strum(serialize = "||")] Or,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        self.into()
    }

    pub fn is_comparison(self) -> bool {
        self.is_ordering() || matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitXor | Self::BitOr)
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[rustfmt::skip]
pub enum UnaryOp {
    #[strum(serialize = "+")] Plus,
    #[strum(serialize = "-")] Negate,
    #[strum(serialize = "~")] Complement,
    #[strum(serialize = "!")] Not,
}
