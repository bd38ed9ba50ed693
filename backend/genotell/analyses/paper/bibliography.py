"""Every work that a methods text may cite."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reference:
    """An article. Its `authors` are up to three, as in ``Love MI, Huber W, et al``."""

    authors: str
    year: int
    title: str
    journal: str
    place: str
    """``volume:pages``."""
    doi: str | None = None

    @property
    def in_text(self) -> str:
        """
        >>> [BIBLIOGRAPHY[key].in_text for key in ("gevaert2015", "maaten2008", "love2014")]
        ['Gevaert, 2015', 'van der Maaten and Hinton, 2008', 'Love et al., 2014']
        """
        names = [author.rpartition(" ")[0] for author in self.authors.split(", ")]
        return f"{f'{names[0]} et al.' if names[2:] else ' and '.join(names)}, {self.year}"

    @property
    def in_full(self) -> str:
        """Its line in a list of references."""
        link = f" https://doi.org/{self.doi}" if self.doi else ""
        authors = self.authors.replace("et al", "et al.")
        return f"{authors} ({self.year}). {self.title}. {self.journal} {self.place}.{link}"

    def bibtex(self, key: str) -> str:
        """Its entry in a ``.bib`` file. Double braces keep the capitals of the title."""
        names = (author.rpartition(" ") for author in self.authors.split(", "))
        volume, _, pages = self.place.partition(":")
        fields = {
            "author": " and ".join(
                "others" if surname == "et" else f"{surname}, {'. '.join(initials)}."
                for surname, _, initials in names
            ),
            "title": f"{{{self.title}}}",
            "journal": self.journal,
            "year": self.year,
            "volume": volume,
            "pages": pages.replace("-", "--"),
            "doi": self.doi,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@article{{{key},\n{lines}}}\n"


BIBLIOGRAPHY = {
    "alvarez2016": Reference(
        "Alvarez MJ, Shen Y, Giorgi FM, et al",
        2016,
        "Functional characterization of somatic mutations in cancer using network-based "
        "inference of protein activity",
        "Nature Genetics",
        "48:838-847",
        "10.1038/ng.3593",
    ),
    "ashburner2000": Reference(
        "Ashburner M, Ball C, Blake J, et al",
        2000,
        "Gene Ontology: tool for the unification of biology",
        "Nature Genetics",
        "25:25-29",
        "10.1038/75556",
    ),
    "bailey2018": Reference(
        "Bailey MH, Tokheim C, Porta-Pardo E, et al",
        2018,
        "Comprehensive characterization of cancer driver genes and mutations",
        "Cell",
        "173:371-385",
        "10.1016/j.cell.2018.02.060",
    ),
    "benjamini1995": Reference(
        "Benjamini Y, Hochberg Y",
        1995,
        "Controlling the false discovery rate: a practical and powerful approach to multiple "
        "testing",
        "Journal of the Royal Statistical Society, Series B",
        "57:289-300",
        "10.1111/j.2517-6161.1995.tb02031.x",
    ),
    "bolstad2003": Reference(
        "Bolstad BM, Irizarry RA, Åstrand M, et al",
        2003,
        "A comparison of normalization methods for high density oligonucleotide array data "
        "based on variance and bias",
        "Bioinformatics",
        "19:185-193",
        "10.1093/bioinformatics/19.2.185",
    ),
    "champion2018": Reference(
        "Champion M, Brennan K, Croonenborghs T, et al",
        2018,
        "Module analysis captures pancancer genetically and epigenetically deregulated cancer "
        "driver genes for smoking and antiviral response",
        "EBioMedicine",
        "27:156-166",
        "10.1016/j.ebiom.2017.11.028",
    ),
    "delong1988": Reference(
        "DeLong ER, DeLong DM, Clarke-Pearson DL",
        1988,
        "Comparing the areas under two or more correlated receiver operating characteristic "
        "curves: a nonparametric approach",
        "Biometrics",
        "44:837-845",
        "10.2307/2531595",
    ),
    "dersimonian1986": Reference(
        "DerSimonian R, Laird N",
        1986,
        "Meta-analysis in clinical trials",
        "Controlled Clinical Trials",
        "7:177-188",
        "10.1016/0197-2456(86)90046-2",
    ),
    "efron2004": Reference(
        "Efron B, Hastie T, Johnstone I, et al",
        2004,
        "Least angle regression",
        "The Annals of Statistics",
        "32:407-499",
        "10.1214/009053604000000067",
    ),
    "gevaert2015": Reference(
        "Gevaert O",
        2015,
        "MethylMix: an R package for identifying DNA methylation-driven genes",
        "Bioinformatics",
        "31:1839-1841",
        "10.1093/bioinformatics/btv020",
    ),
    "hanley1982": Reference(
        "Hanley JA, McNeil BJ",
        1982,
        "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
        "Radiology",
        "143:29-36",
        "10.1148/radiology.143.1.7063747",
    ),
    "johnson2007": Reference(
        "Johnson WE, Li C, Rabinovic A",
        2007,
        "Adjusting batch effects in microarray expression data using empirical Bayes methods",
        "Biostatistics",
        "8:118-127",
        "10.1093/biostatistics/kxj037",
    ),
    "ke2017": Reference(
        "Ke G, Meng Q, Finley T, et al",
        2017,
        "LightGBM: a highly efficient gradient boosting decision tree",
        "Advances in Neural Information Processing Systems",
        "30:3146-3154",
    ),
    "lachmann2016": Reference(
        "Lachmann A, Giorgi FM, Lopez G, et al",
        2016,
        "ARACNe-AP: gene network reverse engineering through adaptive partitioning inference of"
        " mutual information",
        "Bioinformatics",
        "32:2233-2235",
        "10.1093/bioinformatics/btw216",
    ),
    "langfelder2008": Reference(
        "Langfelder P, Horvath S",
        2008,
        "WGCNA: an R package for weighted correlation network analysis",
        "BMC Bioinformatics",
        "9:559",
        "10.1186/1471-2105-9-559",
    ),
    "liberzon2011": Reference(
        "Liberzon A, Subramanian A, Pinchback R, et al",
        2011,
        "Molecular signatures database (MSigDB) 3.0",
        "Bioinformatics",
        "27:1739-1740",
        "10.1093/bioinformatics/btr260",
    ),
    "love2014": Reference(
        "Love MI, Huber W, Anders S",
        2014,
        "Moderated estimation of fold change and dispersion for RNA-seq data with DESeq2",
        "Genome Biology",
        "15:550",
        "10.1186/s13059-014-0550-8",
    ),
    "maaten2008": Reference(
        "van der Maaten L, Hinton G",
        2008,
        "Visualizing data using t-SNE",
        "Journal of Machine Learning Research",
        "9:2579-2605",
    ),
    "margolin2006": Reference(
        "Margolin AA, Nemenman I, Basso K, et al",
        2006,
        "ARACNE: an algorithm for the reconstruction of gene regulatory networks in a mammalian"
        " cellular context",
        "BMC Bioinformatics",
        "7(Suppl 1):S7",
        "10.1186/1471-2105-7-S1-S7",
    ),
    "mercatelli2019": Reference(
        "Mercatelli D, Ray F, Giorgi FM",
        2019,
        "Pan-cancer and single-cell modeling of genomic alterations through gene expression",
        "Frontiers in Genetics",
        "10:671",
        "10.3389/fgene.2019.00671",
    ),
    "mermel2011": Reference(
        "Mermel CH, Schumacher SE, Hill B, et al",
        2011,
        "GISTIC2.0 facilitates sensitive and confident localization of the targets of focal "
        "somatic copy-number alteration in human cancers",
        "Genome Biology",
        "12:R41",
        "10.1186/gb-2011-12-4-r41",
    ),
    "newman2004": Reference(
        "Newman MEJ, Girvan M",
        2004,
        "Finding and evaluating community structure in networks",
        "Physical Review E",
        "69:026113",
        "10.1103/PhysRevE.69.026113",
    ),
    "newman2015": Reference(
        "Newman AM, Liu CL, Green MR, et al",
        2015,
        "Robust enumeration of cell subsets from tissue expression profiles",
        "Nature Methods",
        "12:453-457",
        "10.1038/nmeth.3337",
    ),
    "pedregosa2011": Reference(
        "Pedregosa F, Varoquaux G, Gramfort A, et al",
        2011,
        "Scikit-learn: machine learning in Python",
        "Journal of Machine Learning Research",
        "12:2825-2830",
    ),
    "satija2015": Reference(
        "Satija R, Farrell JA, Gennert D, et al",
        2015,
        "Spatial reconstruction of single-cell gene expression data",
        "Nature Biotechnology",
        "33:495-502",
        "10.1038/nbt.3192",
    ),
    "subramanian2005": Reference(
        "Subramanian A, Tamayo P, Mootha VK, et al",
        2005,
        "Gene set enrichment analysis: a knowledge-based approach for interpreting genome-wide "
        "expression profiles",
        "Proceedings of the National Academy of Sciences",
        "102:15545-15550",
        "10.1073/pnas.0506580102",
    ),
    "tirosh2016": Reference(
        "Tirosh I, Izar B, Prakadan SM, et al",
        2016,
        "Dissecting the multicellular ecosystem of metastatic melanoma by single-cell RNA-seq",
        "Science",
        "352:189-196",
        "10.1126/science.aad0501",
    ),
    "traag2019": Reference(
        "Traag VA, Waltman L, van Eck NJ",
        2019,
        "From Louvain to Leiden: guaranteeing well-connected communities",
        "Scientific Reports",
        "9:5233",
        "10.1038/s41598-019-41695-z",
    ),
    "troyanskaya2001": Reference(
        "Troyanskaya O, Cantor M, Sherlock G, et al",
        2001,
        "Missing value estimation methods for DNA microarrays",
        "Bioinformatics",
        "17:520-525",
        "10.1093/bioinformatics/17.6.520",
    ),
}
