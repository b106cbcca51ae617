//! `.global` and `.const` variables that are declared inside a function.

use warpwise_ptx::{Function, Initial, Module, StateSpace, Statement, Variable};

/// Joins a variable's name and its line. No name in PTX has it.
pub const JOINT: char = '@';

/// What the variable is called among the module's, where its own name may be taken.
pub fn name_in_module(variable: &Variable) -> String {
    format!("{}{JOINT}{}", variable.name, variable.line)
}

/// They last as long as the module, so it gets a copy of each declaration.
pub fn hoist(module: &mut Module) {
    for function in &module.functions {
        let mut names: Vec<(&str, String)> = Vec::new();
        for variable in declared_in(function) {
            names.push((&variable.name, name_in_module(variable)));
            let mut copy: Variable = variable.clone();
            copy.name = name_in_module(variable);
            for initial in &mut copy.initializer {
                if let Initial::Address { name, .. } = initial
                    && let Some((_, hoisted)) = names.iter().rfind(|(own, _)| own == name)
                {
                    name.clone_from(hoisted);
                }
            }
            module.variables.push(copy);
        }
    }
}

fn declared_in(function: &Function) -> impl Iterator<Item = &Variable> {
    let statements = function.body.iter().flatten();
    statements.filter_map(|statement: &Statement| match statement {
        Statement::Variable(variable) => {
            matches!(variable.space, StateSpace::Global | StateSpace::Const).then_some(variable)
        }
        _ => None,
    })
}
