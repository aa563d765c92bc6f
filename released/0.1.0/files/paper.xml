<?xml version="1.0" encoding="UTF-8"?>
<!-- A report of a trial that never took place, in JATS. Every name and number is invented. -->
<article>
  <front>
    <article-meta>
      <title-group>
        <article-title>Examplumab or docetaxel in lung cancer: an invented phase III trial</article-title>
      </title-group>
      <abstract>
        <p>We randomly assigned 400 patients to receive examplumab (n=201) or docetaxel (n=199).
          The primary endpoint was overall survival. Secondary endpoints were progression-free
          survival and safety. Median overall survival was 14.2 months (95% CI 12.1–16.8) with
          examplumab and 10.3 months (95% CI 8.9–11.7) with docetaxel (hazard ratio 0.71, 95% CI
          0.56–0.90). The trial is registered as NCT00000000.</p>
      </abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Introduction</title>
      <p>In an earlier phase II trial (NCT00000001), median overall survival was 9.0 months.</p>
    </sec>
    <sec>
      <title>Results</title>
      <p>The 2-year overall survival was 31% with examplumab and 18% with docetaxel. In the
        examplumab arm, half of the patients were alive and free of progression for 5.4 months.</p>
      <table-wrap>
        <label>Table 1</label>
        <caption><p>Baseline characteristics</p></caption>
        <table>
          <thead>
            <tr><th>Characteristic</th><th>Examplumab (n=201)</th><th>Docetaxel (n=199)</th><th>P value</th></tr>
          </thead>
          <tbody>
            <tr><td>Age, years, median (range)</td><td>63 (35–84)</td><td>65 (38–82)</td><td>0.31</td></tr>
            <tr><td colspan="3">Sex</td><td>0.72</td></tr>
            <tr><td>&#8195;Men</td><td>131 (65%)</td><td>133 (67%)</td></tr>
            <tr><td>&#8195;Women</td><td>70 (35%)</td><td>66 (33%)</td></tr>
            <tr><td colspan="3">WHO performance status</td><td>0.65</td></tr>
            <tr><td>&#8195;0</td><td>72 (36%)</td><td>67 (34%)</td></tr>
            <tr><td>&#8195;1</td><td>129 (64%)</td><td>132 (66%)</td></tr>
            <tr><td colspan="3">Histological type</td><td>0.86</td></tr>
            <tr><td>&#8195;Squamous</td><td>54 (27%)</td><td>52 (26%)</td></tr>
            <tr><td>&#8195;Non-squamous</td><td>147 (73%)</td><td>147 (74%)</td></tr>
            <tr><td colspan="3">Tobacco use</td><td>0.63</td></tr>
            <tr><td>&#8195;Never</td><td>38 (19%)</td><td>34 (17%)</td></tr>
            <tr><td>&#8195;Current or former</td><td>163 (81%)</td><td>165 (83%)</td></tr>
            <tr><td colspan="3">PD-L1 tumour proportion score</td><td>0.91</td></tr>
            <tr><td>&#8195;&lt;1%</td><td>80 (40%)</td><td>76 (38%)</td></tr>
            <tr><td>&#8195;1–49%</td><td>70 (35%)</td><td>69 (35%)</td></tr>
            <tr><td>&#8195;≥50%</td><td>51 (25%)</td><td>54 (27%)</td></tr>
          </tbody>
        </table>
      </table-wrap>
    </sec>
  </body>
</article>
