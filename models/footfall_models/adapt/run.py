"""The steps of `footfall adapt`, each of which an interrupted run skips or resumes."""

import shutil
import time
from pathlib import Path

from footfall.commands.options import ChosenFrames
from footfall.errors import InputError
from footfall.progress import console, progress_bar
from footfall.site import Site
from footfall.sources.cameras import open_cameras
from footfall_models.adapt.cleaning import clean
from footfall_models.adapt.plan import Plan, Request, choose_frames
from footfall_models.adapt.report import write_report
from footfall_models.adapt.students import BoxStudent, FloorStudent
from footfall_models.adapt.teacher import Lesson, Teacher
from footfall_models.training.output import claimed
from footfall_server.detection.catalog import find_package
from footfall_server.detection.models import BoxDetector

WORK_FOLDER = ".adapting"
LABELLING_SHARE = 0.45
EXPORT_SHARE = 0.12
FEWEST_STEPS = 20
FEWEST_PEOPLE = 20


def _label(
    request: Request, whole_site: Site | None, out: Path, budget_s: float
) -> tuple[Plan, list[Lesson]]:
    paths, work = list(map(Path, request.sources)), out / WORK_FOLDER
    plan = Plan.resumed(work, request)
    footage = open_cameras(paths, whole_site, request.site, request.fps, request.frames)
    if not (first := next(iter(footage), None)):
        raise InputError(f"there are no frames in {request.frames}")
    package = find_package(request.teacher)
    if package.manifest.kind != "boxes":
        raise InputError(f"the teacher must be a box detector, and {package.name} is not")
    teacher = Teacher(BoxDetector(package, "auto"), request.site, work)
    if not plan:
        teacher_s = teacher.seconds_for(first.content)
        chosen = choose_frames(footage.numbers, footage.fps, int(budget_s / teacher_s))
        plan = Plan(request=request, chosen=chosen, teacher_s=teacher_s)
        work.mkdir(exist_ok=True)
        plan.save(work)
    if left := [number for number in plan.chosen if not teacher.has_seen(number)]:
        with progress_bar() as bar:
            task = bar.add_task(
                "Labelling", total=len(plan.chosen), completed=len(plan.chosen) - len(left), note=""
            )
            for capture in open_cameras(paths, whole_site, request.site, request.fps, ChosenFrames.of(left)):
                teacher.look(capture)
                bar.advance(task)
    return plan, teacher.lessons(plan.chosen)


def adapt(request: Request, whole_site: Site | None, out: Path, minutes: float) -> str:
    """Returns the report. The copies of the footage are removed, so that the package can be shared."""
    deadline, work = time.monotonic() + 60 * minutes * (1 - EXPORT_SHARE), out / WORK_FOLDER
    with claimed(out):
        plan, lessons = _label(request, whole_site, out, 60 * minutes * LABELLING_SHARE)
    labels = clean([lesson.seen for lesson in lessons]) if lessons else []
    if (people := sum(len(one.people) for one in labels)) < FEWEST_PEOPLE:
        shutil.rmtree(work)
        raise InputError(
            f"the teacher followed only {people} people through {len(lessons)} frame sets, too few to learn "
            "from. Choose busier footage with --frames" + (", and check the site" if request.site else "")
        )
    name = Path(request.sources[0]).name
    student = (
        FloorStudent(request.site, lessons, labels) if request.site else BoxStudent(name, lessons, labels)
    )
    if not plan.steps:
        step_s = student.step_s()
        plan.steps = max(FEWEST_STEPS, min(student.most_steps, int((deadline - time.monotonic()) / step_s)))
        plan.save(work)
        if plan.steps < student.most_steps / 4:
            console.print(
                f"There is time for only {plan.steps} steps. More --minutes would give a better model."
            )
    package = student.train(out, plan.steps, request.seed, request.teacher)
    try:
        student.load(package)
        return write_report(package, student.detect, lessons, labels, plan.teacher_s)
    finally:
        shutil.rmtree(work)
