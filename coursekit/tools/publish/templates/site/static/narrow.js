// On a narrow screen: show what can be scrolled sideways, and label the cells of the appendices.

function markWhatScrolls() {
  for (const box of document.querySelectorAll("div.math, .table-wrapper, .output.text_html, article .highlight pre")) {
    const mark = () => {
      box.classList.toggle("ck-more-right", box.scrollWidth - box.clientWidth - box.scrollLeft > 2);
      box.classList.toggle("ck-more-left", box.scrollLeft > 2);
    };
    box.onscroll = mark;
    mark();
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0; // for the arrow keys
  }
}

addEventListener("resize", markWhatScrolls);
addEventListener("DOMContentLoaded", () => {
  // site.css shows each row of such a table as a short list.
  for (const table of /\/(formulas|glossary)\.html$/.test(location.pathname) ? document.querySelectorAll("article table") : []) {
    const headings = [...table.querySelectorAll("th")].map((heading) => heading.textContent);
    table.classList.add("ck-stacks");
    for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex];
  }
  markWhatScrolls();
});
