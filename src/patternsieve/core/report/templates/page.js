for (const form of document.querySelectorAll(".filter")) {
  const search = form.querySelector("[type=search]");
  const passengers = form.querySelector("[type=checkbox]");
  const rows = [...form.nextElementSibling.querySelectorAll("tbody tr")];
  const total = Number(form.dataset.total);

  const update = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const items = row.querySelector(".items").textContent.toLowerCase();
      const wanted = passengers?.checked || !row.classList.contains("passenger");
      row.hidden = !(wanted && words.every((word) => items.includes(word)));
    }
    const count = (number) => number.toLocaleString("en");
    const shown = `${count(rows.filter((row) => !row.hidden).length)} of ${count(total)} shown.`;
    const rest = ` This page holds the first ${count(rows.length)}; the file has all.`;
    form.querySelector("output").value = rows.length < total ? shown + rest : shown;
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}
