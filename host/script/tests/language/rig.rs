//! The least that a host can be: a log, and state in a list.

use emberkeep_script::{
    BlockId, Content, Environment, Error, Field, Handler, Host, Machine, Memory, Record, Role,
    Script, Signature, Stop, Type, Values, Word, compile,
};
use std::fmt;
use std::rc::Rc;
use std::sync::LazyLock;

pub const STEPS: i64 = 20_000;

static FUNCTIONS: LazyLock<[Signature; 4]> = LazyLock::new(|| {
    ["log(text: text)", "keep(value: number)", ".alive(of: entity) -> bool", "world -> entity"]
        .map(Signature::new)
});

#[derive(Default)]
pub struct Rig {
    pub log: Vec<String>,
    pub kept: Vec<f64>,
    /// Why it was stopped, with each routine and line.
    pub stop: Option<(Stop, Vec<(String, u32)>)>,
    handlers: Vec<u32>,
    slots: [u64; 2],
}

fn field(name: &str, ty: Type, slot: u32) -> Field {
    Field { name: name.into(), content: Content::Value { ty, slot, fixed: None } }
}

impl Environment for Rig {
    fn functions(&self) -> &'static [Signature] {
        &*FUNCTIONS
    }

    fn variables(&mut self, _: BlockId) -> Vec<Field> {
        vec![field("total", Type::Number, 0)]
    }

    fn properties(&mut self) -> Vec<Field> {
        vec![field("position", Type::Vector, 1)]
    }

    fn record(&mut self, name: &Word, _: Option<Role>) -> Result<Rc<Record>, Error> {
        let fields = vec![field("amount", Type::Number, 0)];
        let record = (name.text == "Hit").then(|| Record { name: "Hit".into(), handle: 0, fields });
        record.map(Rc::new).ok_or_else(|| Error::new("there is no such record", &name.span))
    }

    fn message(&mut self, name: &Word) -> Result<Rc<Record>, Error> {
        self.record(name, None)
    }

    fn literal(&mut self, text: &Word, _: &str) -> Result<u64, Error> {
        Ok(text.text.bytes().fold(1, |hash: u64, byte| hash.wrapping_mul(31) ^ u64::from(byte)))
    }

    fn handle(&mut self, _: BlockId, _: &Handler, _: &Word, number: u32) -> Result<(), Error> {
        self.handlers.push(number);
        Ok(())
    }
}

impl Host for Rig {
    fn me(&self) -> u64 {
        1
    }

    fn load(&mut self, slot: u32, _: u64, _: &mut Memory) -> Result<u64, Stop> {
        Ok(self.slots[slot as usize])
    }

    fn store(&mut self, slot: u32, _: u64, bits: u64, _: &mut Memory) -> Result<(), Stop> {
        self.slots[slot as usize] = bits;
        Ok(())
    }

    fn call(&mut self, function: u16, values: &Values, memory: &mut Memory) -> Result<u64, Stop> {
        match function {
            0 => self.log.push(memory.text().into()),
            1 => self.kept.push(f64::from_bits(values[0])),
            _ => return Ok(emberkeep_script::truth(values[0] != 0)),
        }
        Ok(0)
    }

    fn emit(&mut self, _: u32, _: &[u32], values: &[u64], _: &mut Memory) -> Result<(), Stop> {
        self.kept.extend(values.iter().map(|&bits| f64::from_bits(bits)));
        Ok(())
    }

    fn spell(&mut self, ty: &Type, _: u64, text: &mut dyn fmt::Write) -> fmt::Result {
        write!(text, "{ty}")
    }
}

/// Runs each handler once, until one is stopped.
pub fn run(source: &str) -> Result<Rig, Vec<Error>> {
    let (script, mut rig) = (Script::parse(source, &["enemy"])?, Rig::default());
    let program = compile(&[&script], &mut rig)
        .map_err(|all| Vec::from_iter(all.into_iter().map(|it| it.1)))?;
    let mut machine = Machine::default();
    for handler in rig.handlers.clone() {
        if let Err(stop) = machine.run(&program, handler, &mut { STEPS }, &mut rig) {
            rig.stop = Some((
                stop,
                machine.stack(&program).map(|it| (it.routine.into(), it.line)).collect(),
            ));
            break;
        }
    }
    Ok(rig)
}
