//! Vector registers, such as `.reg .v4 .f32 %v`, become one register for each of `%v.x` to `%v.w`.

use rustc_hash::FxHashMap;
use warpwise_ptx::{Function, Operand, StateSpace, Statement, Variable};

const AXES: [&str; 4] = ["x", "y", "z", "w"];
const COLOURS: [&str; 4] = ["r", "g", "b", "a"];
/// Joins an axis to the front of a name, where it leaves the number of `%v<9>` at the end.
const JOINT: char = '|';

/// The length of each vector register, by its name or the prefix of its range.
#[derive(Default)]
struct Lengths(FxHashMap<String, usize>);

pub fn split(function: &mut Function) {
    let is_vector = |one: &Statement| matches!(one, Statement::Variable(v) if length(v) > 1);
    let Some(body) = function
        .body
        .as_mut()
        .filter(|body| body.iter().any(is_vector))
    else {
        return;
    };
    let mut lengths: Lengths = Lengths::default();
    // For each open scope, the names that it declares and what they meant before.
    let mut scopes: Vec<Vec<(String, Option<usize>)>> = Vec::new();
    for statement in std::mem::take(body) {
        match statement {
            Statement::Variable(variable) => {
                let before: Option<usize> =
                    lengths.0.insert(variable.name.clone(), length(&variable));
                scopes
                    .last_mut()
                    .into_iter()
                    .for_each(|scope| scope.push((variable.name.clone(), before)));
                body.extend(scalars(variable).into_iter().map(Statement::Variable));
            }
            Statement::Instruction(mut instruction) => {
                instruction
                    .operands
                    .iter_mut()
                    .for_each(|one: &mut Operand| lengths.rewrite(one));
                body.push(Statement::Instruction(instruction));
            }
            Statement::OpenScope => {
                scopes.push(Vec::new());
                body.push(statement);
            }
            Statement::CloseScope => {
                for (name, before) in scopes.pop().into_iter().flatten().rev() {
                    lengths.0.insert(name, before.unwrap_or(1));
                }
                body.push(statement);
            }
            _ => body.push(statement),
        }
    }
}

fn length(variable: &Variable) -> usize {
    match (variable.space, variable.vector) {
        (StateSpace::Register, length @ (2 | 4)) => length as usize,
        _ => 1,
    }
}

fn scalars(variable: Variable) -> Vec<Variable> {
    let scalar = |axis: &&str| Variable {
        name: format!("{axis}{JOINT}{}", variable.name),
        vector: 1,
        size: variable.ty.bytes().into(),
        ..variable.clone()
    };
    match length(&variable) {
        1 => vec![variable],
        length => AXES[..length].iter().map(scalar).collect(),
    }
}

impl Lengths {
    fn of(&self, name: &str) -> usize {
        let prefix: &str = name.trim_end_matches(|c: char| c.is_ascii_digit());
        self.0
            .get(name)
            .or(self.0.get(prefix))
            .copied()
            .unwrap_or(1)
    }

    fn rewrite(&self, operand: &mut Operand) {
        match operand {
            Operand::Name(name) if self.of(name) > 1 => {
                let scalar = |axis: &&str| Operand::Name(format!("{axis}{JOINT}{name}"));
                *operand = Operand::Vector(AXES[..self.of(name)].iter().map(scalar).collect());
            }
            Operand::Name(name) | Operand::Offset(name, _) => {
                if let Some((vector, part)) = name.split_once('.')
                    && self.of(vector) > 1
                    && let Some(position) = AXES
                        .iter()
                        .chain(&COLOURS)
                        .position(|&one: &&str| one == part)
                {
                    *name = format!("{}{JOINT}{vector}", AXES[position % AXES.len()]);
                }
            }
            Operand::Brackets(inside) | Operand::Vector(inside) => {
                inside
                    .iter_mut()
                    .for_each(|one: &mut Operand| self.rewrite(one));
            }
            _ => {}
        }
    }
}
