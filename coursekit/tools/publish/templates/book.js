window.MathJax = {
  // Its own font has no accented letters, and no Chinese.
  svg: { mtextInheritFont: document.documentElement.lang !== "en" },
  options: { enableMenu: false, enableAssistiveMml: false, menuOptions: { settings: { assistiveMml: false } } },
  startup: { typeset: false },
};

async function typeset() {
  const heads = document.head.appendChild(document.createElement("style")).sheet;
  for (const chapter of document.querySelectorAll("article[data-title]")) {
    chapter.style.page = chapter.id;
    heads.insertRule(`@page ${chapter.id} { @top-center { content: "${CSS.escape(chapter.dataset.title)}" } }`);
  }
  await Promise.allSettled([...document.fonts].map((font) => font.load())); // words are measured
  await MathJax.startup.promise;
  await MathJax.typesetPromise(document.querySelectorAll(".math, .output.text_html"));
  // A formula is a drawing, so its TeX becomes its alternative text in the PDF.
  for (const { math, typesetRoot, root } of MathJax.startup.document.math) {
    const letter = /^\\[a-zA-Z]+$/.test(math) && root.findNodes("mi")[0]?.getText();
    typesetRoot.firstChild.setAttribute("aria-label", letter || math.trim());
  }
  // Chromium would give these a tag that its version of PDF lacks, and readers would skip them.
  for (const words of document.querySelectorAll("strong, em")) words.role = "none";
  // The body is as wide as the text of a page.
  for (const part of document.querySelectorAll("table, .output pre")) {
    const scale = part.parentElement.clientWidth / (part.scrollWidth - 1);
    const smallest = part.matches("pre") ? 0.7 : 0; // below that, its lines wrap instead
    if (smallest < scale && scale < 1) part.style.zoom = 0.98 * scale;
    part.classList.add("fitted");
  }
}

// "000" has kept room for each, so that no line moves.
function fillInPageNumbers(numbers) {
  for (const link of document.querySelectorAll("a[data-page]")) {
    link.lastChild.textContent = link.lastChild.textContent.replace("000", numbers[link.hash.slice(1)]);
  }
}
