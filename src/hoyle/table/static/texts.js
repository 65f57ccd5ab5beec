// Fetches the page's texts, in the language that the reader has chosen.

const KEY = "hoyle.language";
const RETRY = 2000;

function stored() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

async function fetched() {
  const wish = new URLSearchParams(location.search).get("language") ?? stored();
  for (let query = wish ? `?language=${encodeURIComponent(wish)}` : ""; ; ) {
    const reply = await fetch(`api/texts${query}`).catch(() => null);
    if (reply?.ok) return reply.json();
    if (reply?.status === 400) query = "";
    else await new Promise((done) => setTimeout(done, RETRY));
  }
}

export default await fetched();
