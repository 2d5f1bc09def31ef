//! The other spellings of a literal.

use irls_ir::{Operand, Pool, Ty};
use irls_syntax::{Kind, Span, SyntaxToken, counted, literal};
use rustc_apfloat::{
    Float,
    ieee::{BFloat, Half, Quad, X87DoubleExtended},
    ppc::DoubleDouble,
};

use crate::{demangle::demangle, markdown::code};

pub(super) fn describe(pool: &Pool, token: &SyntaxToken, span: Span) -> Option<String> {
    let operand = || pool.operands.iter().find(|operand| operand.span == span);
    match token.kind() {
        Kind::IntLiteral => integer(pool, token.text(), operand()),
        Kind::FloatLiteral | Kind::ExactFloatLiteral => float(token.text(), operand()?.ty),
        Kind::String | Kind::MetadataString => string(token),
        _ => None,
    }
}

fn integer(pool: &Pool, text: &str, operand: Option<&Operand>) -> Option<String> {
    let typed = operand.and_then(|operand| Some((pool.int(operand)?, pool.uint(operand)?, operand.ty.bits())));
    let (signed, unsigned, bits) = match typed {
        Some(typed) => typed,
        None => literal::integer(text).map(|value| (value, value as u128, u32::MAX))?,
    };
    let mut spellings = vec![code(&signed.to_string())];
    if signed >= 0 || bits <= 128 {
        spellings.extend((signed < 0).then(|| format!("unsigned {}", code(&unsigned.to_string()))));
        spellings.push(format!("hex {}", code(&format!("u0x{unsigned:X}"))));
        spellings.extend((unsigned <= 0xFFFF_FFFF).then(|| format!("binary {}", code(&format!("{unsigned:b}")))));
    }
    let character = u8::try_from(signed).ok().filter(|byte| bits == 8 && byte.is_ascii());
    spellings.extend(character.map(|byte| format!("character {}", code(&format!("'{}'", byte.escape_ascii())))));
    Some(spellings.join(", "))
}

fn float(text: &str, ty: Ty) -> Option<String> {
    let Some((own_width, digits)) = text.split_once("0x") else {
        let value: f64 = text.parse().ok()?;
        return Some(format!("{}, hex {}", code(&shortest(value, ty)), code(&format!("0x{:016X}", value.to_bits()))));
    };
    let letter = digits.chars().next().filter(|first| !first.is_ascii_hexdigit());
    let bits = u128::from_str_radix(&digits[letter.map_or(0, char::len_utf8)..], 16).ok()?;
    // `0xL` and `0xM` have their low half first.
    let wide = if letter.is_some() { bits.rotate_left(64) } else { bits };
    let decimal = match ty {
        _ if letter.is_none() && own_width.is_empty() => shortest(f64::from_bits(bits.try_into().ok()?), ty),
        Ty::HALF => Half::from_bits(bits & 0xFFFF).to_string(),
        Ty::BFLOAT => BFloat::from_bits(bits & 0xFFFF).to_string(),
        Ty::FLOAT => format!("{:?}", f32::from_bits(bits.try_into().ok()?)),
        Ty::DOUBLE => shortest(f64::from_bits(bits.try_into().ok()?), ty),
        Ty::X86_FP80 => X87DoubleExtended::from_bits(bits & ((1 << 80) - 1)).to_string(),
        Ty::FP128 => Quad::from_bits(wide).to_string(),
        Ty::PPC_FP128 => DoubleDouble::from_bits(wide).to_string(),
        _ => return None,
    };
    Some(format!("Decimal {}", code(&decimal)))
}

/// The fewest digits that give the value back in its type.
fn shortest(value: f64, ty: Ty) -> String {
    if ty == Ty::FLOAT && f64::from(value as f32) == value {
        format!("{:?}", value as f32)
    } else {
        format!("{value:?}")
    }
}

fn string(token: &SyntaxToken) -> Option<String> {
    let bytes = literal::string(token.text());
    let shown = &bytes[..bytes.len().min(2000)];
    if let Some(name) = demangle(&String::from_utf8_lossy(shown)) {
        return Some(code(&name));
    }
    let mut decoded = String::new();
    for part in shown.utf8_chunks() {
        decoded.extend(part.valid().chars().flat_map(char::escape_debug));
        decoded += &part.invalid().escape_ascii().to_string();
    }
    let is_data = token.parent().is_some_and(|parent| parent.kind() == Kind::StringConst);
    (is_data || token.text().contains('\\'))
        .then(|| format!("{}, {}", code(&format!("\"{decoded}\"")), counted(bytes.len(), "byte", "bytes")))
}
