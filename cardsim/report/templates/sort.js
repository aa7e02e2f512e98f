// Sorts each table.sortable by its cells' data-value. A phone hides the headings, so it gets a menu.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0], given = [...body.rows], headings = [...table.tHead.rows[0].cells];
  if (given.length < 2) continue;
  const menu = document.createElement("select"), label = document.createElement("label");
  const sort = (column, direction) => {
    const key = (row) => row.cells[column].dataset.value, sign = direction === "ascending" ? 1 : -1;
    const order = (a, b) => column ? Number(key(a)) - Number(key(b)) : key(a).localeCompare(key(b));
    const known = given.filter((row) => column < 0 || key(row) !== undefined);
    if (column >= 0) known.sort((a, b) => sign * order(a, b));
    body.append(...known, ...given.filter((row) => !known.includes(row)));
    headings.forEach((th, at) => at === column ? th.setAttribute("aria-sort", direction) : th.removeAttribute("aria-sort"));
    menu.value = column;
  };
  const first = (column) => column ? "descending" : "ascending";
  menu.add(new Option("the order given", -1));
  headings.forEach((th, column) => {
    const title = th.firstElementChild, button = document.createElement("button");
    button.textContent = title.textContent;
    button.className = "sort";
    title.replaceWith(button);
    menu.add(new Option(button.textContent, column));
    th.addEventListener("click", (event) => {
      if (event.target.closest(".term")) return;
      const now = th.getAttribute("aria-sort");
      sort(column, now ? (now === "ascending" ? "descending" : "ascending") : first(column));
    });
  });
  menu.addEventListener("change", () => sort(Number(menu.value), first(Number(menu.value))));
  label.className = "sorter";
  label.append("Sort by ", menu);
  table.before(label);
}
