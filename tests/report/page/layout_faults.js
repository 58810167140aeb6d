// Lists what a reader could not read in the view that is shown.
() => {
  const shown = (selector, root = document) => [...root.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const faults = [];
  for (const one of [document.documentElement, ...shown("main :is(div, nav, figure, pre)")]) {
    if (one.scrollWidth > one.clientWidth + 1 && !one.matches(".drawing, .narrow, .wide")) faults.push(`scrolls sideways: ${one.className}`);
  }
  for (const cell of shown("table").flatMap((table) => [...table.querySelectorAll("th, td")])) {
    if (cell.textContent && !cell.checkVisibility()) faults.push(`hidden: ${cell.textContent}`);
  }
  for (const drawing of shown("svg[role=img]")) {
    const card = drawing.closest(".card").getBoundingClientRect();
    const labels = shown("text", drawing).map((text) => [text.textContent, text.getBoundingClientRect()]);
    const isNearLabel = (line) => {
      const { left, right, top, bottom } = line.getBoundingClientRect();
      return labels.some(([, box]) => left <= box.right && box.left <= right && top <= box.bottom && box.top <= bottom);
    };
    const linePoints = shown("line, path", drawing).filter(isNearLabel).flatMap((line) => {
      const [length, toScreen] = [line.getTotalLength(), line.getScreenCTM()];
      const count = Math.min(Math.ceil(length / 5), 60);
      return Array.from({ length: count }, (_, at) => line.getPointAtLength((length * at) / count).matrixTransform(toScreen));
    });
    labels.forEach(([text, box], index) => {
      const [top, bottom] = [box.top + 2, box.bottom - 2];
      if (text.includes("…") || box.left < card.left || box.right > card.right) faults.push(`clipped: ${text}`);
      if (box.height < 10) faults.push(`too small: ${text}`);
      if (linePoints.some(({ x, y }) => x > box.left && x < box.right && y > top && y < bottom)) faults.push(`on a line: ${text}`);
      for (const [other, { left, right, ...edges }] of labels.slice(0, index).map(([name, rect]) => [name, rect.toJSON()])) {
        if (left < box.right && box.left < right && edges.top < bottom && top < edges.bottom) faults.push(`overlap: ${text}, ${other}`);
      }
    });
    const keys = shown(".key, .legend svg > *", drawing.parentElement).map((key) => key.classList[key.classList.length - 1]);
    const marks = ".mark, .edge, .call > :not(title), svg:not(.graph) > rect, .load, .profiled, .predicted, .capacity, .excess, .interrupted";
    for (const { classList } of shown(marks, drawing)) {
      if (!keys.includes(classList[classList.length - 1])) faults.push(`not in the legend: ${classList}`);
    }
  }
  const main = document.querySelector("main");
  return [...faults, ...(main.innerText.match(/memory_mb|\b0\.0% over|NaN|undefined s|\[object/g) ?? [])];
}
