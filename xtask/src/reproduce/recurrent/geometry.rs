//! Figures 2 to 4: the two kinds of hyperplane, on points in the plane.

use anyhow::Result;
use classifier::{Erm, Readout, Sample, Svm};
use faer::Mat;
use fitting::{Seed, normal};
use linsde::Network;
use pathlearn_report::plot::{Figure, Panel};
use paths::{Clock, Paths};

use super::{Spread, repeat};
use crate::reproduce::section::{Section, figure};

/// A round cloud: its label, its size and its centre.
type Cloud = (bool, usize, [f64; 2]);

const SCATTER: f64 = 0.35;
const LAMBDA: f64 = 100.0;
const LEFT: Cloud = (false, 40, [-1.5, 0.0]);
const RIGHT: Cloud = (true, 40, [1.5, 0.0]);
/// Each scene adds its clouds to the same two.
const SCENES: [(&str, &[Cloud]); 4] = [
    ("Two like classes", &[]),
    ("Ten times as many on the left", &[(false, 360, LEFT.2)]),
    ("Two cases far from their class", &[(false, 1, [1.0, 3.0]), (true, 1, [-1.0, -3.0])]),
    ("Wrong labels", &[(true, 8, [-1.5, 0.5])]),
];

/// A line, by where it crosses the axis between the clouds and how many degrees it leans from upright.
#[derive(Clone, Copy)]
struct Line {
    crossing: f64,
    lean: f64,
}

impl Line {
    fn of(readout: &Readout) -> Self {
        let (across, up) = (readout.direction[0], readout.direction[1]);
        Self { crossing: -readout.bias / across, lean: (up / across).atan().to_degrees() }
    }

    fn ends(self) -> [(f64, f64); 2] {
        [-4.0, 4.0].map(|height: f64| (self.crossing - height * self.lean.to_radians().tan(), height))
    }
}

struct Scene {
    points: Vec<(bool, [f64; 2])>,
    /// ERM's and the SVM's.
    lines: [Line; 2],
}

/// With W = I and Σ = u = I on [0, 1], a constant path is its own whitened mean.
fn scene(extra: &[Cloud], seed: Seed) -> Result<Scene> {
    let (mut rng, identity) = (seed.rng(), Mat::identity(2, 2));
    let members = [LEFT, RIGHT].iter().chain(extra).flat_map(|&(label, size, centre)| vec![(label, centre); size]);
    let points: Vec<_> =
        members.map(|(label, centre)| (label, centre.map(|x| x + SCATTER * normal(&mut rng)))).collect();
    let law = Network::new(identity.clone(), identity.clone(), Clock::UNIT)?.law()?;
    let (positive, values): (Vec<bool>, Vec<[f64; 2]>) = points.iter().copied().unzip();
    let sample = Sample::new(&law, &Paths::regular(values.concat(), 2, 1)?, &positive, None)?;
    let svm = Svm { lambda: LAMBDA }.fit(&law, identity.as_ref(), &sample)?;
    let erm = Erm { input_map: Some(identity), ..Erm::default() }.fit(&law, &sample)?;
    Ok(Scene { points, lines: [Line::of(&erm.readout), Line::of(&svm.readout)] })
}

/// How each hyperplane answers to class sizes, to a few remote cases and to wrong labels.
pub fn geometry(section: &mut Section) -> Result<()> {
    let runs =
        repeat(section, 200, |seed| SCENES.iter().map(|(_, extra)| scene(extra, seed)).collect::<Result<Vec<_>>>())?;
    section.text(format!(
        "The paper does not give its points, so these are ours. The noise is 1 in every direction and the SVM has \
         λ = {LAMBDA}. The picture shows the first of {} draws, with the lines of the first panel dashed in the others. \
         The table gives the median and the middle 80% of the draws.",
        runs.len()
    ));
    let panel = |(at, Scene { points, lines }): (usize, &Scene)| {
        let mut panel =
            Panel::new(SCENES[at].0, "first whitened coordinate", "second").x_range(-4.0, 4.0).y_range(-4.0, 4.0);
        for (name, label) in [("class −1", false), ("class +1", true)] {
            panel = panel.points(name, points.iter().filter(|point| point.0 == label).map(|point| point.1.into()));
        }
        for (method, name) in ["ERM", "SVM"].into_iter().enumerate() {
            panel = panel.line(name, lines[method].ends()).dashed(name, runs[0][0].lines[method].ends());
        }
        panel
    };
    section.figure("geometry", &Figure::new("ERM beside the SVM", runs[0].iter().enumerate().map(panel)).columns(2))?;

    let change = |scene: usize, of: fn(&Line) -> f64| {
        [0, 1].map(|method| Spread::of(&runs, |run| (of(&run[scene].lines[method]) - of(&run[0].lines[method])).abs()))
    };
    let shift = |scene| change(scene, |line| line.crossing);
    let turn = |scene| change(scene, |line| line.lean);
    let between = |scene: usize| Spread::of(&runs, |run| (run[scene].lines[0].lean - run[scene].lines[1].lean).abs());
    let row = |scene: usize| {
        let spreads = [between(scene)].into_iter().chain(shift(scene)).chain(turn(scene));
        [SCENES[scene].0.to_string()].into_iter().chain(spreads.map(Spread::text)).collect()
    };
    let headers = ["Scene", "Degrees between the two", "ERM shifts", "SVM shifts", "ERM turns", "SVM turns"];
    section.table("geometry", &headers, (0..SCENES.len()).map(row).collect())?;

    let (generic, remote) = (between(0).median, between(2));
    let apart = |degrees| format!("the lines are {}° apart", figure(degrees));
    section.finding("ERM and the SVM agree in a generic case (Figure 2): within 15°", apart(generic), generic < 15.0);
    let [erm, svm] = shift(1).map(|spread| spread.median);
    let measured = format!("ERM shifts by {} and the SVM by {}", figure(erm), figure(svm));
    section.finding("ERM is more sensitive to class sizes than the SVM (Figure 2)", measured, erm > svm);
    let measured = format!("{}, and over {}° in a tenth of the draws", apart(remote.median), figure(remote.high));
    section.finding("Their lines can be very different (Figure 3): at times over 30°", measured, remote.high > 30.0);
    let [erm, svm] = turn(3).map(|spread| spread.median);
    let measured = format!("ERM turns by {}° and the SVM by {}°", figure(erm), figure(svm));
    section.finding("Wrong labels move ERM less than a nearly hard SVM (Figure 4)", measured, erm < svm);
    Ok(())
}
